#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/map.h>
#include <google/protobuf/repeated_field.h>

#include "fixtures.h"

using Numbers = google::protobuf::RepeatedField<int>;
using Strings = google::protobuf::RepeatedPtrField<String>;

template <> Numbers& of() {
    P start = ptr();
    return make<Numbers>(start, start + 3);
}
template <> Strings& of() {
    const String start[2] = {LONG_TEXT, LONG_TEXT};
    return make<Strings>(start + 0, start + 2);
}

using File = google::protobuf::FileDescriptorProto;
using Map = google::protobuf::Map<int, int>;

// Its size is cached already.
template <> File& of() {
    watch::Object object;
    File& file = *new File;
    file.set_name(LONG_TEXT), file.add_dependency(LONG_TEXT), file.add_public_dependency(1), file.add_message_type();
    return file.ByteSizeLong(), file;
}
