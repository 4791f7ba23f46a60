// Model-written. Parses a package manager's lock file, and lists its packages.
#include <iostream>
#include <sstream>
#include <toml.hpp>

int main() {
    std::stringstream text;
    for (int number = 0; number < 60; ++number) {
        text << "[[package]]\nname = \"library-" << number << "\"\nversion = \"1." << number % 9 << ".0\"\n"
             << "size = " << 1000 + number * 37 << "\noptional = false\n"
             << "dependencies = [\"library-" << number / 2 << "\", \"library-" << number / 3 << "\"]\n"
             << "source = { registry = \"https://example.org/index\", priority = 1.5 }\n\n"
             << "[package.metadata]\nlicense = \"MIT\"\n\n";
    }
    const toml::value lock = toml::parse(text, "projects/garden/packages.lock");
    for (const toml::value& package : toml::find(lock, "package").as_array()) {
        std::cout << toml::find<std::string>(package, "name") << ' ' << toml::find<std::string>(package, "version") << ' '
                  << toml::find<int>(package, "size") << ' ' << toml::find<double>(package, "source", "priority") << ' '
                  << toml::find<std::string>(package, "metadata", "license");
        for (const toml::value& name : toml::find(package, "dependencies").as_array()) std::cout << ' ' << name.as_string().str;
        std::cout << '\n';
    }
}
