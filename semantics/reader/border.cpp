// The reader, as Rust calls it.

#include "reader.hpp"

extern "C" sysm::reader::Mistake sysm_read_value(const char* text, size_t size, char* scratch,
                                                 const sysm::reader::Builder* builder, void* place) {
    return sysm::reader::Reader(text, size, scratch, *builder).read(place);
}
