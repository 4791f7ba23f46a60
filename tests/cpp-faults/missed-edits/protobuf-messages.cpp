// Copies of a generated message, of its repeated field, and of a string that goes into one
// build: g++ -std=c++20 -fsanitize=address *.cpp -lprotobuf
#include <google/protobuf/descriptor.pb.h>
#include <cstdio>
#include <vector>
using File = google::protobuf::FileDescriptorProto;
static std::size_t length(File file) { return file.name().size(); }  // expect: edit
int main() {
  std::vector<File> all;
  std::string name(40, 'n');
  File file, kept;
  file.set_name(name);  // expect: edit
  file.add_dependency("other");
  all.push_back(file);  // expect: edit
  auto needed = all[0].dependency();  // expect: edit
  std::printf("%zu %d\n", length(all[0]), needed.size());
  const std::string& inner = *kept.mutable_name();
  { File last = kept; last.set_name("last"); }
  std::printf("%zu\n", inner.size());
}
