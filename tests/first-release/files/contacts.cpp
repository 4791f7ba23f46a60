// Reads "name,city" lines into records. Some copies can be moves, and one only looks as if it could.
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct Contact {
    std::string name;
    std::string city;
};

std::vector<Contact> parse(const std::vector<std::string>& lines) {
    std::vector<Contact> contacts;
    for (const std::string& line : lines) {
        std::string name = line.substr(0, line.find(','));
        std::string city = line.substr(name.size() + 1);
        std::string_view initial(name.data(), 1);
        Contact contact{name, city};
        contacts.push_back(contact);
        std::cout << "filed under " << initial << '\n';
    }
    return contacts;
}

int main() {
    for (const Contact& contact : parse({"Library,Lisbon", "Museum,Oslo"})) {
        std::cout << contact.name << " in " << contact.city << '\n';
    }
}
