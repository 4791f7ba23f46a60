// Tagged values, for whatever has no one shape.
#pragma once

#include "dict.hpp"
#include "strings.hpp"

namespace sysm {

enum class Kind : std::uint8_t { record, integer, boolean, function, real, text, list, dict, hole };

class Value;

struct Cell;
struct Dependent;
struct Pair;

inline bool same(const Value& one, const Value& other);
inline int order(const Value& one, const Value& other, const char* sign, Line line);
inline Word hash(Word state, const Value& value);

// A scalar without dependents needs no cell.
class Value {
  public:
    Value() = default;
    // A function's `scalar` is its number in the program.
    SYSM_INLINE Value(Kind kind, Integer scalar) : kind_(kind), scalar_(scalar) {}
    SYSM_INLINE explicit Value(Integer integer) : Value(Kind::integer, integer) {}
    SYSM_INLINE explicit Value(bool boolean) : Value(Kind::boolean, static_cast<Integer>(boolean)) {}
    SYSM_INLINE explicit Value(Real real) : Value(Kind::real, __builtin_bit_cast(Integer, real)) {}
    explicit Value(Text text);
    explicit Value(Dict<Pair> dict);
    explicit Value(List<Value> list);

    SYSM_INLINE Value(const Value& source) : kind_(source.kind_), has_cell_(source.has_cell_), scalar_(source.scalar_) {
        if (SYSM_RARELY(has_cell_)) point_to(clone(source.cell()));
    }

    SYSM_INLINE Value(Value&& source) noexcept
        : kind_(source.kind_), has_cell_(source.has_cell_), scalar_(source.scalar_) {
        source.kind_ = Kind::record;
        source.has_cell_ = false;
    }

    SYSM_INLINE Value& operator=(Value source) noexcept {
        this->~Value();
        new (this) Value(static_cast<Value&&>(source));
        return *this;
    }

    SYSM_INLINE ~Value() {
        if (SYSM_RARELY(has_cell_)) discard(cell());
    }

    [[nodiscard]] bool is_small() const {
        return kind_ == Kind::integer && !has_cell_ && scalar_ >= 0 && scalar_ <= INT32_MAX;
    }

    [[nodiscard]] bool is_plain(Kind kind) const;

    // None of these checks the kind.
    [[nodiscard]] SYSM_INLINE Kind kind() const { return kind_; }
    [[nodiscard]] Integer scalar() const;
    [[nodiscard]] SYSM_INLINE Real real() const { return __builtin_bit_cast(Real, scalar()); }
    [[nodiscard]] const Text& text() const;
    [[nodiscard]] Text take_text();
    [[nodiscard]] const List<Value>& list() const;
    [[nodiscard]] const Dict<Pair>& dict() const;
    [[nodiscard]] Dict<Pair>& dict();
    // In the order of their names.
    [[nodiscard]] const List<Dependent>& dependents() const;
    [[nodiscard]] const Value* find(const char* name) const;

    // `need` begins the message for another kind.
    SYSM_INLINE void expect(Kind kind, const char* need, Line line) const {
        if (SYSM_RARELY(kind_ != kind)) wrong_kind(need, kind_, line);
    }

    [[nodiscard]] SYSM_INLINE Integer scalar(Kind kind, const char* need, Line line) const {
        expect(kind, need, line);
        return scalar();
    }

    [[nodiscard]] SYSM_INLINE Real real(const char* need, Line line) const {
        expect(Kind::real, need, line);
        return real();
    }

    [[nodiscard]] const Text& text(const char* need, Line line) const {
        expect(Kind::text, need, line);
        return text();
    }

    [[nodiscard]] SYSM_INLINE Integer integer(const char* need, Line line) const {
        return scalar(Kind::integer, need, line);
    }

    [[nodiscard]] bool boolean(const char* need, Line line) const { return scalar(Kind::boolean, need, line) != 0; }
    [[nodiscard]] Integer function(Line line) const { return scalar(Kind::function, "a call needs a function", line); }

    [[nodiscard]] const List<Value>& list(const char* need, Line line) const {
        expect(Kind::list, need, line);
        return list();
    }

    [[nodiscard]] List<Value>& list(const char* need, Line line) {
        return const_cast<List<Value>&>(static_cast<const Value*>(this)->list(need, line));
    }

    [[nodiscard]] Integer len(Line line) const;

    // An element, a character or the value for a key: to be read, to be changed, and to be assigned or added.
    //
    // The last two let a character be changed, since the compiler may work in place on what the program would write
    // back only later. It is there that `expect_changeable` ends the run.
    [[nodiscard]] const Value& part(const Value& index, Line line) const;
    [[nodiscard]] Value& edit(const Value& index, Line line);
    [[nodiscard]] Value& slot(const Value& index, Line line);
    static constexpr const char* changed = "assigning by index needs a list or a dict";

    void append(Value element, Line line) { list("`append` needs a list", line).append(take(element), line); }
    void extend(Value more, Line line);
    // Makes this string `*this + more`.
    void join(const Chars& more, Line line);

    [[nodiscard]] const Value& field(const char* name, Line line) const {
        const Value* const found = find(name);
        if (found == nullptr) no_field(name, line);
        return *found;
    }

    [[nodiscard]] Value& field(const char* name, Line line) {
        return const_cast<Value&>(static_cast<const Value*>(this)->field(name, line));
    }

    // The field, which is added if it is new. That may move the others. `name` must outlive the value.
    Value& set(const char* name, Line line);

    static const char* describe(Kind kind) {
        constexpr const char* words[] = {"a record", "an integer", "a Boolean", "a function", "a real",
                                         "a string", "a list",     "a dict",    "a hole"};
        return words[static_cast<int>(kind)];
    }

  private:
    [[nodiscard]] const Value& other_part(const Value& index, Line line) const;
    static const Value& lasting(const Text& character);

    [[noreturn]] SYSM_COLD static void wrong_kind(const char* need, Kind kind, Line line) {
        fail(Ending::error, line, "%s, not %s", need, describe(kind));
    }

    static Cell* clone(const Cell* cell);
    static void discard(Cell* cell);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the word holds a scalar or a pointer.
    [[nodiscard]] Cell* cell() const { return reinterpret_cast<Cell*>(static_cast<std::intptr_t>(scalar_)); }
    void point_to(Cell* cell) { scalar_ = reinterpret_cast<std::intptr_t>(cell); }
    Cell* own_cell(Line line);

    Kind kind_ = Kind::record;
    bool has_cell_ = false;
    Integer scalar_ = 0;
};

struct Dependent {
    bool operator==(const Dependent& other) const {
        return __builtin_strcmp(name, other.name) == 0 && same(value, other.value);
    }

    const char* name;
    Value value;
};

struct Pair {
    static Pair with_key(Value key) { return {take(key), {}}; }

    Value key;
    Value value;
};

struct Cell {
    Integer scalar;
    Text text;
    // A string keeps here the one character that has been changed, and its index in `scalar`.
    List<Value> list;
    Box<Dict<Pair>> dict;
    List<Dependent> dependents;
};

[[gnu::noinline]] inline Cell* Value::clone(const Cell* cell) { return new (allocate(sizeof(Cell), 0)) Cell(*cell); }

[[gnu::noinline]] inline void Value::discard(Cell* cell) {
    cell->~Cell();
    release(cell, sizeof(Cell));
}

inline Cell* Value::own_cell(Line line) {
    if (!has_cell_) point_to(new (allocate(sizeof(Cell), line)) Cell{scalar_, {}, {}, {}, {}});
    has_cell_ = true;
    return cell();
}

inline Value::Value(Text text) : kind_(Kind::text) { own_cell(0)->text = take(text); }
inline Value::Value(Dict<Pair> dict) : kind_(Kind::dict) { own_cell(0)->dict = Box<Dict<Pair>>(take(dict), 0); }
inline Value::Value(List<Value> list) : kind_(Kind::list) { own_cell(0)->list = take(list); }
SYSM_INLINE Integer Value::scalar() const { return SYSM_RARELY(has_cell_) ? cell()->scalar : scalar_; }
inline const Text& Value::text() const { return cell()->text; }
inline Text Value::take_text() { return take(cell()->text); }
inline const List<Value>& Value::list() const { return cell()->list; }

inline const Dict<Pair>& Value::dict() const { return *cell()->dict; }
inline Dict<Pair>& Value::dict() { return *cell()->dict.edit(0); }

inline Integer Value::len(Line line) const {
    if (kind_ == Kind::text) return text().len();
    return kind_ == Kind::dict ? dict().len() : list("`len` needs a list, a string or a dict", line).len();
}

SYSM_INLINE const Value& Value::part(const Value& index, Line line) const {
    return kind_ == Kind::list && index.kind_ == Kind::integer ? list().at(index.scalar(), line)
                                                               : other_part(index, line);
}

[[gnu::noinline]] inline const Value& Value::other_part(const Value& index, Line line) const {
    if (kind_ == Kind::dict) return dict().at(index, line);
    if (kind_ != Kind::list) expect(Kind::text, "indexing needs a list, a string or a dict", line);
    const Integer position = index.integer("an index must be an integer", line);
    return list().len() != 0 && position == scalar() ? *list().begin() : lasting(character(text(), position, line));
}

// The tagged twin of what `character` gives.
inline const Value& Value::lasting(const Text& character) {
    static SYSM_PER_PEER Value** pages[0x1100];
    const std::uint32_t code = code_at(character.data());
    Value**& page = pages[code >> 8];
    if (page == nullptr) page = new (allocate_for_good(256 * sizeof(Value*))) Value*[256]();
    Value*& value = page[code & 0xff];
    if (value == nullptr) {
        value = new (allocate_for_good(sizeof(Value))) Value(Kind::text, 0);
        value->point_to(new (allocate_for_good(sizeof(Cell))) Cell{0, character, {}, {}, {}});
        value->has_cell_ = true;
    }
    return *value;
}

inline Value& Value::edit(const Value& index, Line line) {
    const Value& found = part(index, line);
    if (kind_ != Kind::text || &found == list().begin()) return const_cast<Value&>(found);
    cell()->list = List<Value>::of({copy(found, line)}, line);
    cell()->scalar = index.scalar();
    return *cell()->list.begin();
}

inline Value& Value::slot(const Value& index, Line line) {
    if (kind_ == Kind::dict) return dict().slot(index, line);
    if (kind_ != Kind::text) expect(Kind::list, changed, line);
    return edit(index, line);
}

inline void Value::join(const Chars& more, Line line) {
    cell()->text.append(more, line);
    cell()->dependents = {};
}

inline const List<Dependent>& Value::dependents() const {
    static SYSM_PER_PEER const List<Dependent> none;
    return has_cell_ ? cell()->dependents : none;
}

inline bool Value::is_plain(Kind kind) const { return kind_ == kind && dependents().len() == 0; }

inline const Value* Value::find(const char* name) const {
    if (!has_cell_) return nullptr;
    // Compilers merge equal literals, so the address nearly always settles it.
    for (const Dependent& dependent : cell()->dependents) {
        if (dependent.name == name) return &dependent.value;
    }
    for (const Dependent& dependent : cell()->dependents) {
        if (__builtin_strcmp(dependent.name, name) == 0) return &dependent.value;
    }
    return nullptr;
}

inline Value& Value::set(const char* name, Line line) {
    if (const Value* const found = find(name)) return const_cast<Value&>(*found);
    List<Dependent>& all = own_cell(line)->dependents;
    all.append({name, {}}, line);
    Dependent* place = all.end() - 1;
    for (; place != all.begin() && __builtin_strcmp(place[-1].name, name) > 0; --place) *place = take(place[-1]);
    place->name = name;
    return place->value;
}

inline void Value::extend(Value more, Line line) {
    constexpr const char* need = "`concat` needs lists";
    List<Value>& elements = list(need, line);
    elements.extend(take(more.list(need, line)), line);
}

// A field that no record of its owner's shape has.
template <class T> [[noreturn]] Value& missing(const T& /*owner*/, const char* name, Line line) {
    no_field(name, line);
}

inline bool same_structure(const Value& one, const Value& other) {
    switch (one.kind()) {
    case Kind::real: return one.real() == other.real();
    case Kind::text: return one.text() == other.text();
    case Kind::list: return same(one.list(), other.list());
    case Kind::dict: return same(one.dict(), other.dict());
    case Kind::function:
        if (one.scalar() != other.scalar()) return false;
        [[fallthrough]];
    default: return same(one.dependents(), other.dependents());
    }
}

inline bool same(const Value& one, const Value& other) {
    if (one.kind() != other.kind()) return false;
    if (one.kind() == Kind::integer || one.kind() == Kind::boolean) return one.scalar() == other.scalar();
    return same_structure(one, other);
}

inline int order(const Value& one, const Value& other, const char* sign, Line line) {
    if (one.kind() != other.kind()) no_order(sign, line);
    switch (one.kind()) {
    case Kind::integer: return order(one.scalar(), other.scalar(), sign, line);
    case Kind::real: return order(one.real(), other.real(), sign, line);
    case Kind::text: return one.text().order(other.text());
    case Kind::list: return order(one.list(), other.list(), sign, line);
    default:
        if (!same(one, other)) no_order(sign, line);
        return 0;
    }
}

inline Word hash(Word state, const Value& value) {
    switch (value.kind()) {
    case Kind::integer:
    case Kind::boolean: return hash(state, value.scalar());
    case Kind::real: return hash(state, value.real());
    case Kind::text: return value.text().hash(state);
    case Kind::list: return hash(state, value.list());
    case Kind::dict: return hash(state, value.dict());
    default:
        for (const Dependent& dependent : value.dependents()) state = hash(state, dependent.value);
        return state;
    }
}

// Gives up the shape of a value. A program's records have `function()` and `each_field`, and its tags have `spelling`.
template <class T> Value tagged(T value);
template <class T> Value tagged(Box<T> box) { return sysm::tagged(take(*box.edit(0))); }
template <class T> Value tagged(Narrow<T> integer) { return Value(static_cast<Integer>(integer)); }
inline Value tagged(List<Value> list) { return Value(take(list)); }
template <class T> Value tagged(List<T> list);

template <class Entry> Value tagged(Dict<Entry> dict) {
    Dict<Pair> pairs;
    for (Entry& entry : dict.take_entries(0))
        pairs.slot(sysm::tagged(take(entry.key)), 0) = sysm::tagged(take(entry.value));
    return Value(take(pairs));
}

template <class T> Value tagged(List<T> list) {
    List<Value> elements;
    elements.expect(list.len(), 0);
    for (T& element : list) elements.append(sysm::tagged(take(element)), 0);
    return Value(take(elements));
}

template <class T> Value tagged(T value) {
    if constexpr (std::is_enum_v<T>) {
        return Value(Text(spelling(value), 0));
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Text> || std::is_same_v<T, Value>) {
        return Value(take(value));
    } else {
        Value result(value.function() == 0 ? Kind::record : Kind::function, value.function());
        T::each_field(value, [&](const char* name, auto& field) { result.set(name, 0) = sysm::tagged(take(field)); });
        return result;
    }
}

} // namespace sysm
