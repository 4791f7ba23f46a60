#pragma once
#include <string>
#include <vector>

size_t width(std::string text);

class Catalogue {
public:
    void rename(const std::string& title);
    std::string title() const;
    void add(const std::string& entry);

private:
    std::string title_;
    std::vector<std::string> entries_;
};
