// Tagged values, for whatever has no one shape.
#pragma once

#include "box.hpp"
#include "list.hpp"
#include "narrow.hpp"
#include "text.hpp"

namespace sysm {

enum class Kind : std::uint8_t { record, integer, boolean, function, text, list, hole };

class Value;

struct Cell;
struct Dependent;

// A scalar without dependents needs no cell.
class Value {
  public:
    Value() = default;
    // A function's `scalar` is its number in the program.
    SYSM_INLINE Value(Kind kind, Integer scalar) : kind_(kind), scalar_(scalar) {}
    SYSM_INLINE explicit Value(Integer integer) : Value(Kind::integer, integer) {}
    SYSM_INLINE explicit Value(bool boolean) : Value(Kind::boolean, static_cast<Integer>(boolean)) {}
    explicit Value(Text text);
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

    // None of these checks the kind.
    [[nodiscard]] SYSM_INLINE Kind kind() const { return kind_; }
    [[nodiscard]] Integer scalar() const;
    [[nodiscard]] const Text& text() const;
    [[nodiscard]] Text take_text();
    [[nodiscard]] const List<Value>& list() const;
    // In the order of their names.
    [[nodiscard]] const List<Dependent>& dependents() const;
    [[nodiscard]] const Value* find(const char* name) const;

    // `need` begins the message for another kind.
    [[nodiscard]] SYSM_INLINE Integer scalar(Kind kind, const char* need, Line line) const {
        if (SYSM_RARELY(kind_ != kind)) wrong_kind(need, kind_, line);
        return scalar();
    }

    [[nodiscard]] SYSM_INLINE Integer integer(const char* need, Line line) const {
        return scalar(Kind::integer, need, line);
    }

    [[nodiscard]] bool boolean(const char* need, Line line) const { return scalar(Kind::boolean, need, line) != 0; }
    [[nodiscard]] Integer function(Line line) const { return scalar(Kind::function, "a call needs a function", line); }

    [[nodiscard]] const List<Value>& list(const char* need, Line line) const {
        if (kind_ != Kind::list) wrong_kind(need, kind_, line);
        return list();
    }

    [[nodiscard]] List<Value>& list(const char* need, Line line) {
        return const_cast<List<Value>&>(static_cast<const Value*>(this)->list(need, line));
    }

    [[nodiscard]] Integer len(Line line) const {
        return kind_ == Kind::text ? text().len() : list("`len` needs a list or a string", line).len();
    }

    [[nodiscard]] const Value& at(Integer index, Line line) const { return list(indexed, line).at(index, line); }
    [[nodiscard]] Value& at(Integer index, Line line) { return list(indexed, line).at(index, line); }
    void append(Value element, Line line) { list("`append` needs a list", line).append(take(element), line); }
    void extend(Value more, Line line);
    // Makes this `*this + more`.
    void add(const Value& more, Line line);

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
        constexpr const char* words[] = {"a record", "an integer", "a Boolean", "a function",
                                         "a string", "a list",     "a hole"};
        return words[static_cast<int>(kind)];
    }

  private:
    static constexpr const char* indexed = "an index needs a list";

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
    const char* name;
    Value value;
};

struct Cell {
    Integer scalar;
    Text text;
    List<Value> list;
    List<Dependent> dependents;
};

[[gnu::noinline]] inline Cell* Value::clone(const Cell* cell) { return new (allocate(sizeof(Cell), 0)) Cell(*cell); }

[[gnu::noinline]] inline void Value::discard(Cell* cell) {
    cell->~Cell();
    release(cell, sizeof(Cell));
}

inline Cell* Value::own_cell(Line line) {
    if (!has_cell_) point_to(new (allocate(sizeof(Cell), line)) Cell{scalar_, {}, {}, {}});
    has_cell_ = true;
    return cell();
}

inline Value::Value(Text text) : kind_(Kind::text) { own_cell(0)->text = take(text); }
inline Value::Value(List<Value> list) : kind_(Kind::list) { own_cell(0)->list = take(list); }
SYSM_INLINE Integer Value::scalar() const { return SYSM_RARELY(has_cell_) ? cell()->scalar : scalar_; }
inline const Text& Value::text() const { return cell()->text; }
inline Text Value::take_text() { return take(cell()->text); }
inline const List<Value>& Value::list() const { return cell()->list; }

inline const List<Dependent>& Value::dependents() const {
    static const List<Dependent> none;
    return has_cell_ ? cell()->dependents : none;
}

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

[[noreturn]] SYSM_COLD void mismatch(const char* sign, const char* wanted, Kind left, Kind right, Line line) {
    fail(Ending::error, line, "`%s` needs %s, not %s and %s", sign, wanted, Value::describe(left),
         Value::describe(right));
}

// The operands of an operator on integers.
struct Integers {
    SYSM_INLINE Integers(const Value& one, const char* sign, const Value& other, Line line)
        : left(one.scalar()), right(other.scalar()) {
        if (SYSM_RARELY(one.kind() != Kind::integer || other.kind() != Kind::integer)) {
            mismatch(sign, *sign == '+' ? "two integers or two strings" : "integers", one.kind(), other.kind(), line);
        }
    }

    Integer left;
    Integer right;
};

SYSM_INLINE Integer add(Integers both, Line line) { return add(both.left, both.right, line); }
SYSM_INLINE Integer subtract(Integers both, Line line) { return subtract(both.left, both.right, line); }
SYSM_INLINE Integer multiply(Integers both, Line line) { return multiply(both.left, both.right, line); }
SYSM_INLINE Integer divide(Integers both, Line line) { return divide(both.left, both.right, line); }
SYSM_INLINE Integer remainder(Integers both, Line line) { return remainder(both.left, both.right, line); }
SYSM_INLINE bool less(Integers both) { return both.left < both.right; }
SYSM_INLINE bool less_or_equal(Integers both) { return both.left <= both.right; }
SYSM_INLINE bool greater(Integers both) { return both.left > both.right; }
SYSM_INLINE bool greater_or_equal(Integers both) { return both.left >= both.right; }

inline void Value::add(const Value& more, Line line) {
    if (kind_ == Kind::text && more.kind_ == Kind::text) {
        cell()->text.append(more.text(), line);
        cell()->dependents = {};
    } else {
        *this = Value(sysm::add(Integers(*this, "+", more, line), line));
    }
}

inline Value sum(Value left, const Value& right, Line line) {
    left.add(right, line);
    return left;
}

SYSM_INLINE bool equal(const Value& left, const char* sign, const Value& right, Line line) {
    const auto is_comparable = [](Kind kind) {
        return kind == Kind::integer || kind == Kind::boolean || kind == Kind::text;
    };
    if (SYSM_RARELY(!is_comparable(left.kind()) || !is_comparable(right.kind()))) {
        mismatch(sign, "integers, Booleans or strings", left.kind(), right.kind(), line);
    }
    if (left.kind() != right.kind()) return false;
    return left.kind() == Kind::text ? left.text() == right.text() : left.scalar() == right.scalar();
}

inline bool equal(const Value& left, const char* sign, const Chars& right, Line line) {
    return left.kind() == Kind::text ? left.text() == right : equal(left, sign, Value(Text()), line);
}

// Gives up the shape of a value. A program's records have `function()` and `each_field`, and its tags have `spelling`.
template <class T> Value tagged(T value);
template <class T> Value tagged(Box<T> box) { return sysm::tagged(take(*box.edit(0))); }
template <class T> Value tagged(Narrow<T> integer) { return Value(static_cast<Integer>(integer)); }
inline Value tagged(List<Value> list) { return Value(take(list)); }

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
