#include "user.h"
const User* watched;
void rename(User& user, const std::string& to) { user.name = to; }
int atoi(const User* user) { return watched = user, 0; }
template <> void std::swap<User>(User& one, User&) noexcept { watched = &one; }
const char* folder;
extern "C" int chdir(const char* to) noexcept { return folder = to, 0; }
