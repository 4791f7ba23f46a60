//! Functions with no body: the assumption about them, their attributes, and users' models.

use crate::marks;
use crate::sandbox::Sandbox;

const LIBRARY: &str = r#"#include <string>
namespace lib {
void look(const std::string& s);
void flush();
void hold(std::string* s);
void peek(__attribute__((noescape)) std::string* s);
long handle(const std::string& s [[clang::lifetimebound]]);
void enrol(const std::string& s [[clang::lifetime_capture_by(global)]]);
struct [[gsl::Pointer]] Span { explicit Span(const std::string&); char first() const; long bits; };
struct [[gsl::Owner]] Pool { Pool(); const char* data() const; std::string bytes; };
void trade(Pool&, Pool&);
struct Buffer { std::string text; void append(char) const; [[clang::reinitializes]] void renew() { text += "."; } };
struct Cursor { const char* at; auto getter() { return [this] { return at; }; } };
inline const std::string* last;
inline void remember(const std::string& s) { last = &s; }
}
"#;

fn sandbox(body: &str) -> Sandbox {
    let text = format!("#include <lib.h>\n#include <utility>\nstatic void sink(std::string s) {{ s += '.'; }}\n{body}");
    Sandbox::with(&[("include/lib.h", LIBRARY), ("a.cpp", &text)])
}

#[track_caller]
fn check(sandbox: &Sandbox, arguments: &str) {
    let verdicts = marks::check(sandbox, "a.cpp", arguments);
    assert!(!verdicts.is_empty());
    assert_eq!(verdicts.into_iter().filter_map(Result::err).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_library_is_trusted_only_on_request_and_the_edit_then_names_the_function() {
    let sandbox = sandbox(
        "static void relay(const std::string& s) { lib::look(s); }\nvoid f(std::string s) { relay(s); sink(s); lib::flush(); }\n",
    );
    let ran = sandbox.sysm("infer --distrust-libraries=false --output-format concise a.cpp -- -isystem include");
    assert!(ran.stdout.contains("assumes that no pointer to it is kept by `lib::look`"), "{ran:?}");
    assert_eq!(sandbox.sysm("infer --check a.cpp -- -isystem include").code, 0);
}

#[test]
fn attributes_and_visible_bodies_outrank_the_assumption() {
    let body = "
void a(std::string s) { lib::hold(&s); sink(s); lib::flush(); }  // expect: keep s unseen-function
void b(std::string s) { lib::peek(&s); sink(s); lib::flush(); }  // expect: move s
void c(std::string s) { lib::handle(s); sink(s); lib::flush(); }  // expect: keep s escapes
void d(std::string s) { lib::enrol(s); sink(s); lib::flush(); }  // expect: keep s escapes
void e(std::string s) { lib::remember(s); sink(s); lib::flush(); }  // expect: keep s escapes
char f(std::string s) { lib::Span all(s); auto twin = all; sink(s); return twin.first(); }  // expect: keep s escapes
char g(lib::Pool& out) {
    lib::Pool one, two;
    const char* first = one.data();
    lib::trade(one, two);
    out = two;  // expect: keep two escapes
    return *first;
}
char i(std::string s) { lib::Cursor c{s.data()}; auto at = c.getter()(); sink(s); return *at; }  // expect: keep s used-again
void h(lib::Buffer one, lib::Buffer two) {
    lib::Buffer taken[] = {std::move(one), std::move(two)};
    one.renew();  // expect: clean
    two.append('x');  // expect: use-after-move two
}
";
    check(&sandbox(body), "--distrust-libraries=false -- -isystem include");
}

#[test]
fn a_model_file_says_what_a_function_keeps() {
    let body = "
void a(std::string s) { lib::hold(&s); sink(s); lib::flush(); }  // expect: move s
void b(std::string s) { lib::look(s); sink(s); lib::flush(); }  // expect: keep s escapes
// An entry also fits what the project itself only declares, and outranks a built-in one for all its overloads.
void rename(std::string& s, const char* to);
void c(std::string s) { rename(s, \"b\"); sink(s); lib::flush(); }  // expect: move s
";
    let sandbox = sandbox(body);
    sandbox.write(
        "lib.toml",
        "[[function]]\nnames = [\"lib::hold\", \"rename\"]\n\n[[function]]\nnames = [\"lib::look\"]\nflows = [\"world <- &1\"]\n",
    );
    check(&sandbox, "--models lib.toml -- -isystem include");
}

#[test]
fn a_mistake_in_a_model_file_is_told_with_its_line() {
    let sandbox = sandbox("");
    sandbox.write("lib.toml", "[[function]]\nnames = [\"f\"]\nflows = [\"this <- that\"]\n");
    let ran = sandbox.sysm("infer --models lib.toml a.cpp -- -isystem include");
    assert!(ran.code == 2 && ran.stderr.contains("lib.toml:3: `that` is no term"), "{ran:?}");
}

#[test]
fn the_models_of_abseil_and_qt_follow_pointers_into_their_containers() {
    let text = "#include <QByteArray>
#include <QString>
#include <QVector>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/strings/string_view.h>
#include <string>
static void sink(std::string s) { s += '.'; }
char a(std::string s) { absl::InlinedVector<absl::string_view, 2> all; all.emplace_back(s); sink(s); return all[0][0]; }  // expect: keep s used-again
char b(std::string s) { absl::InlinedVector<absl::string_view, 2> all; all.emplace_back(s); char c = all[0][0]; sink(s); return c; }  // expect: move s
void c(std::string s, absl::flat_hash_map<int, std::string>& all) { all[1] = s; }  // expect: move s
char d(std::string s) { QVector<const char*> all; all.append(s.c_str()); sink(s); return *all.at(0); }  // expect: keep s used-again
char e(std::string s) { auto raw = QByteArray::fromRawData(s.data(), 1); sink(s); return raw.at(0); }  // expect: keep s used-again
char f(std::string s) { QByteArray own(s.data(), 1); sink(s); return own.at(0); }  // expect: move s
static void sink(std::u16string s) { s += u'.'; }
QChar g(std::u16string s) { QStringView view(s); sink(s); return *view.data(); }  // expect: keep s used-again
";
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    let flags = sandbox.pipe("pkg-config", "--cflags Qt5Core", "").stdout.replace("-I/", "-isystem/");
    check(&sandbox, &format!("-- -fPIC {flags}"));
}

/// Declarations that newer versions of the libraries have, and other libraries that use their names.
#[test]
fn a_built_in_model_fits_no_other_declaration_of_its_name() {
    let header = "#include <functional>
#include <memory>
#include <string>
namespace std {
template <class T> class optional;
template <class T> class optional<T&> {
    T* at;
public:
    template <class U> optional(U&& to) : at(&to) {}
    T& operator*() const { return *at; }
    template <class U> optional& operator=(U&& to) { return at = &to, *this; }
};
}
int puts(const std::string* s);
struct Trace { const char* label; };
void end(Trace*);
template <> struct std::default_delete<Trace> { void operator()(Trace* trace) const { ::end(trace); } };
template <class T> struct QList { void append(const T& item) { last = &item; } const T* last; };
";
    let abseil = "namespace absl {
struct string_view { const char* at; };
bool HexStringToBytes(string_view hex, std::string* bytes);
}
";
    let text = "#include <other.h>
#include <absl/escaping.h>
#include <syslog.h>
static void sink(std::string s) { s += '.'; }
static char a(std::string s) { std::optional<std::string&> o(s); char& c = (*o)[0]; sink(s); return c; }  // expect: keep s unseen-function
static void b(std::string s) { puts(&s); sink(s); ::end(nullptr); }  // expect: keep s unseen-function
static void c(std::string s) { std::unique_ptr<Trace> t(new Trace{s.c_str()}); sink(s); }  // expect: keep s used-again
static char d(std::string s) { QList<std::string> all; all.append(s); sink(s); return all.last->at(0); }  // expect: keep s used-again
static void e(std::string s) { openlog(s.c_str(), 0, 0); sink(s); syslog(0, \"up\"); }  // expect: keep s escapes
static char f(std::string s) {
    std::string old = s;  // expect: copy old
    absl::HexStringToBytes({}, &s);
    return old[0];
}
";
    let files = [("include/other.h", header), ("include/absl/escaping.h", abseil), ("a.cpp", text)];
    check(&Sandbox::with(&files), "-- -std=c++14 -isystem include");
}
