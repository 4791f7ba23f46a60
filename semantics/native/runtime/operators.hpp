// The operators and the built-in functions, on tagged values.
#pragma once

#include "value.hpp"

namespace sysm {

[[noreturn]] SYSM_COLD void mismatch(const char* sign, Kind left, Kind right, Line line) {
    const auto is_number = [](Kind kind) { return kind == Kind::integer || kind == Kind::real; };
    if (*sign != '%' && is_number(left) && is_number(right)) {
        fail(Ending::error, line, "`%s` can't mix an integer and a real; convert one with `real` or `int`", sign);
    }
    const char* wanted = "two integers or two reals";
    if (*sign == '%') wanted = "two integers";
    if (*sign == '+') wanted = "two integers, two reals or two strings";
    if (*sign == '<' || *sign == '>') wanted = "two integers, two reals, two strings or two lists";
    if (*sign == '=' || *sign == '!') wanted = "values that aren't functions";
    fail(Ending::error, line, "`%s` needs %s, not %s and %s", sign, wanted, Value::describe(left),
         Value::describe(right));
}

// The operands of an operator on integers.
struct Integers {
    SYSM_INLINE Integers(const Value& one, const char* sign, const Value& other, Line line)
        : left(one.scalar()), right(other.scalar()) {
        if (SYSM_RARELY(one.kind() != Kind::integer || other.kind() != Kind::integer)) {
            mismatch(sign, one.kind(), other.kind(), line);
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

// Arithmetic on two numbers of either kind.
template <char Sign> SYSM_INLINE Value calculate(const Value& left, const Value& right, Line line) {
    if (left.kind() == Kind::real && right.kind() == Kind::real) {
        return Value(calculate<Sign>(left.real(), right.real(), line));
    }
    static constexpr char sign[] = {Sign, '\0'};
    const Integers both(left, sign, right, line);
    if constexpr (Sign == '+') return Value(add(both, line));
    if constexpr (Sign == '-') return Value(subtract(both, line));
    if constexpr (Sign == '*') return Value(multiply(both, line));
    if constexpr (Sign == '/') return Value(divide(both, line));
}

inline Value sum(Value left, const Value& right, Line line) {
    if (left.kind() != Kind::text || right.kind() != Kind::text) return calculate<'+'>(left, right, line);
    left.join(right.text(), line);
    return left;
}

inline Value negate(const Value& value, Line line) {
    if (value.kind() == Kind::real) return Value(-value.real());
    return Value(negate(value.integer("`-` needs a number", line), line));
}

SYSM_INLINE bool equal(const Value& left, const char* sign, const Value& right, Line line) {
    if (left.kind() == Kind::integer && right.kind() == Kind::integer) return left.scalar() == right.scalar();
    const auto either = [&](Kind kind) { return left.kind() == kind || right.kind() == kind; };
    if (SYSM_RARELY(either(Kind::function) || (either(Kind::integer) && either(Kind::real)))) {
        mismatch(sign, left.kind(), right.kind(), line);
    }
    return same(left, right);
}

inline bool equal(const Value& left, const char* sign, const Chars& right, Line line) {
    if (SYSM_RARELY(left.kind() == Kind::function)) mismatch(sign, left.kind(), Kind::text, line);
    return left.kind() == Kind::text && left.text() == right;
}

// Negative, zero or positive.
SYSM_INLINE int compare(const Value& left, const char* sign, const Value& right, Line line) {
    const Kind kind = left.kind();
    if (kind == Kind::integer && right.kind() == kind) return order(left.scalar(), right.scalar(), sign, line);
    if (SYSM_RARELY(right.kind() != kind || (kind != Kind::real && kind != Kind::text && kind != Kind::list))) {
        mismatch(sign, kind, right.kind(), line);
    }
    return order(left, right, sign, line);
}

inline Value pop(Value value, Line line) {
    List<Value>& list = value.list("`pop` needs a list", line);
    list = pop(take(list), line);
    return value;
}

inline Value remove(Value value, const Value& key, Line line) {
    if (value.kind() == Kind::dict) {
        value.dict().remove(key, line);
    } else {
        List<Value>& list = value.list("`remove` needs a list or a dict", line);
        list = remove(take(list), key.integer("`remove` needs an integer index", line), line);
    }
    return value;
}

inline Value slice(const Value& value, Integer start, Integer end, Line line) {
    if (value.kind() == Kind::text) return Value(slice(value.text(), start, end, line));
    return Value(slice(value.list("`slice` needs a list or a string", line), start, end, line));
}

inline Integer find(const Value& value, const Value& sought, Line line) {
    if (value.kind() == Kind::text) return find(value.text(), sought.text("`find` in a string needs a string", line));
    return find(value.list("`find` needs a list or a string", line), sought);
}

inline bool has(const Value& value, const Value& key, Line line) {
    value.expect(Kind::dict, "`has` and `get` need a dict", line);
    return value.dict().has(key);
}

// An `Element` is an entry, its box, or a tagged value.
template <class Element, class Entry> List<Element> entries(Dict<Entry> dict, Line line) {
    if constexpr (std::is_same_v<Element, Entry>) {
        return dict.take_entries(line);
    } else {
        List<Element> elements;
        for (Entry& entry : dict.take_entries(line)) {
            if constexpr (std::is_same_v<Element, Value>) {
                elements.append(tagged(take(entry)), line);
            } else {
                elements.append(Element(take(entry), line), line);
            }
        }
        return elements;
    }
}

inline Value entries(Value value, Line line) {
    value.expect(Kind::dict, "`entries` needs a dict", line);
    List<Value> records;
    for (Pair& pair : value.dict().take_entries(line)) {
        Value record;
        record.set("key", line) = take(pair.key);
        record.set("value", line) = take(pair.value);
        records.append(take(record), line);
    }
    return Value(take(records));
}

inline Text to_text(const Value& value, Line line) {
    if (value.kind() == Kind::integer) return to_text(value.scalar(), line);
    if (value.kind() == Kind::real) return to_text(value.real(), line);
    if (value.kind() == Kind::boolean) return to_text(value.scalar() != 0, line);
    return {value.text("`text` needs a number, a Boolean or a string", line), line};
}

inline Integer to_int(const Value& value, Line line) {
    if (value.kind() == Kind::real) return to_int(value.real(), line);
    if (value.kind() == Kind::text) return to_int(value.text(), line);
    return value.integer("`int` needs a number or a string", line);
}

inline Real to_real(const Value& value, Line line) {
    if (value.kind() == Kind::integer) return to_real(value.scalar(), line);
    if (value.kind() == Kind::text) return to_real(value.text(), line);
    return value.real("`real` needs a number or a string", line);
}

// Faults as assigning to an element of `owner` would.
inline void expect_changeable(const Value& owner, Line line) {
    if (owner.kind() != Kind::dict) owner.expect(Kind::list, Value::changed, line);
}

inline void expect_changeable(const Value& owner, const Value& index, Line line) {
    expect_changeable(owner, line);
    if (owner.kind() == Kind::list) static_cast<void>(owner.part(index, line));
}

} // namespace sysm
