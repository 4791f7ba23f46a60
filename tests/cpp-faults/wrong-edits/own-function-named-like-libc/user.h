#pragma once
#include <string>
#include <utility>
struct User { std::string name; };
void rename(User& user, const std::string& to);
// These have the very parameters of a library's overload.
int atoi(const User* user);
template <> void std::swap<User>(User& one, User& other) noexcept;
extern const User* watched;
extern const char* folder;
