#include "catalogue.h"

size_t width(std::string text) { return text.size() + text[2]; }

void Catalogue::rename(const std::string& title) {
    title_ = title;  // copies 19 stays
}

std::string Catalogue::title() const {
    return title_;  // copies 19 --signatures
}

void Catalogue::add(const std::string& entry) {
    entries_.push_back(entry);  // copies 19 --signatures
}
