#pragma once
#include <string>
struct Listener {
    virtual ~Listener() = default;
    virtual void hear(const std::string&) {}
};
void note(const std::string& text);
void flush();
inline Listener quiet_listener;
inline Listener* listener = &quiet_listener;
