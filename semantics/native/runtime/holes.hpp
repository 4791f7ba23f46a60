// The frames of a program that may meet holes, which obey its bids as the machine's do. No other program uses them.
#pragma once

#include "file.hpp"
#include "operators.hpp"

namespace sysm::holes {

using Register = std::uint32_t;

struct Place {
    Register root;
    // Each field's name ends with a zero, and an empty name ends them all.
    const char* path;
    const char* spelling;
    Line line;
};

enum class Ask : std::uint8_t { own, ref, fwd };

// Whose value an alias shows. That of a caller can't change before the frame returns.
enum class Lender : std::uint8_t { none, local, caller, forwarded };

struct Loan {
    Lender lender = Lender::none;
    Line line = 0;
    Register root = 0;
    List<char> path;
};

// A register. It owns its value, or is a view that shares the cell of another's.
class Slot {
  public:
    Slot() : value_(Kind::hole, 0) {}
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    [[gnu::noinline]] ~Slot() { hold({}); }

    Value& operator*() { return value_; }

    [[gnu::noinline]] void hold(Value value) {
        if (!is_view_) value_.~Value();
        new (&value_) Value(take(value));
        is_view_ = false;
        loan = {};
    }

    // If `value` lies within the old one, the view must be severed before it is read.
    [[gnu::noinline]] void view(const Value& value) {
        if (value.kind() != Kind::text && value.kind() != Kind::list && value.kind() != Kind::dict &&
            value.dependents().len() == 0) {
            hold(value);
            return;
        }
        char bytes[sizeof(Value)];
        __builtin_memcpy(bytes, static_cast<const void*>(&value), sizeof bytes);
        hold({});
        __builtin_memcpy(static_cast<void*>(&value_), bytes, sizeof bytes);
        is_view_ = true;
    }

    Value owned(Line line) { return is_view_ ? copy(value_, line) : take(value_); }

    Loan loan;

  private:
    union {
        Value value_;
    };
    bool is_view_ = false;
};

struct Call {
    Slot* arguments;
    Register count;
    const Value* closure;
    // How many fields lie between a variable and the closure.
    std::size_t closure_level;
    Depth depth;
    Line line;
};

using Routine = Value (*)(const Call& call);

// No hole lies more fields below a variable than this, which bounds the search for one.
inline std::size_t deepest_hole = 0;

// The registers are the variables, then the closure, then the temporaries.
class Frame {
  public:
    // No place's path has more bytes than `longest_path`, so those of loans are cut there.
    template <std::size_t N> Frame(Slot (&slots)[N], Register closure, Register longest_path, const Call& call)
        : slots_(slots), count_(N), closure_(closure), longest_path_(longest_path), call_(call) {
        if (call.closure != nullptr) slots[closure].view(*call.closure);
    }

    Value& operator[](Register number) { return *slots_[number]; }

    [[gnu::noinline]] void expect_arguments(Register count) {
        if (count != call_.count) wrong_arity(static_cast<int>(count), static_cast<int>(call_.count), call_.line);
        depth_ = call_.depth.deeper(call_.line);
    }

    // What a `ref` parameter shows stays in the caller's temporary.
    [[gnu::noinline]] void bind(Register parameter, Ask ask) {
        Slot& argument = call_.arguments[parameter];
        if (ask == Ask::ref || (ask == Ask::fwd && argument.loan.lender != Lender::none)) {
            slots_[parameter].view(*argument);
            slots_[parameter].loan.lender = ask == Ask::ref ? Lender::caller : Lender::forwarded;
        } else {
            slots_[parameter].hold(argument.owned(call_.line));
        }
    }

    [[gnu::noinline]] void set(Register to, Value value, Line line) {
        slots_[to].hold(take(value));
        sever({to, "", "", line});
    }

    // The value, which is intact.
    [[gnu::noinline]] Value& read(const Place& place) {
        Value& value = follow(place, place.path + size(place.path), "used");
        expect_intact(value, deepest_hole, place);
        return value;
    }

    void view(Register to, const Place& from) { slots_[to].view(read(from)); }
    [[gnu::noinline]] void copy(Register to, const Place& from) {
        set(to, sysm::copy(read(from), from.line), from.line);
    }

    [[gnu::noinline]] void move(Register to, const Place& from) {
        expect_owner(from, "moved from");
        Value value = take(read(from));
        punch(from, Cause::move);
        set(to, take(value), from.line);
    }

    void null(const Place& place) { punch(place, Cause::null); }
    void alias(Register to, const Place& from) { lend(to, read(from), from, from.line); }

    [[gnu::noinline]] void write(const Place& to, Value value) {
        if (*to.path == '\0') {
            slots_[to.root].hold(take(value));
        } else {
            expect_owner(to, "changed");
            const char* last = to.path;
            while (*after(last) != '\0') last = after(last);
            follow(to, last, "assigned").set(last, to.line) = take(value);
        }
        sever(to);
    }

    // The value, of which a part is to be assigned by index.
    Value& change(const Place& place) {
        expect_owner(place, "changed");
        return read(place);
    }

    [[gnu::noinline]] void list(Register to, Register first, Register count, Line line) {
        List<Value> elements;
        for (Register index = 0; index != count; ++index) elements.append(take((*this)[first + index]), line);
        set(to, Value(take(elements)), line);
    }

    // With a `routine` other than 0 it is a closure. The `names` are spelled as a path is.
    [[gnu::noinline]] void record(Register to, Integer routine, Register first, const char* names, Line line) {
        Value value(routine == 0 ? Kind::record : Kind::function, routine);
        for (const char* name = names; *name != '\0'; name = after(name))
            value.set(name, line) = take((*this)[first++]);
        set(to, take(value), line);
    }

    // Hands over or lends the next element, if there is one. The position is in the register after `list`.
    [[gnu::noinline]] bool next(Register to, Register list, Line line) {
        expect_unsevered(slots_[list]);
        List<Value>& elements = (*this)[list].list("`for` needs a list", line);
        const Integer position = (*this)[list + 1].scalar();
        if (position == elements.len()) return false;
        (*this)[list + 1] = Value(position + 1);
        if (slots_[list].loan.lender == Lender::none) {
            set(to, take(elements.at(position, line)), line);
        } else {
            lend(to, elements.at(position, line), {list, "[]\0", "", line}, slots_[list].loan.line);
        }
        return true;
    }

    // The arguments are the `count` registers from `first` on.
    void call(Register to, Routine routine, Register first, Register count, Line line) {
        expect_unsevered(first, count);
        enter(to, routine, {slots_ + first, count, nullptr, 0, depth_, line});
    }

    void call(Register to, const Routine* routines, const Place& callee, Register first, Register count) {
        expect_owner(callee, "called");
        const Value& closure = read(callee);
        sever(callee);
        expect_unsevered(first, count);
        const Routine routine = routines[closure.function(callee.line)];
        enter(to, routine, {slots_ + first, count, &closure, level(callee), depth_, callee.line});
    }

    // Makes a hole of each alias at, above or below `changed`.
    void sever(const Place& changed) {
        for (Slot* slot = slots_; has_lent_ && slot != slots_ + count_; ++slot) {
            const Loan& loan = slot->loan;
            if (loan.lender != Lender::local || loan.root != changed.root) continue;
            const auto own = static_cast<std::size_t>(loan.path.len());
            const std::size_t shared = own < size(changed.path) ? own : size(changed.path);
            if (shared != 0 && __builtin_memcmp(loan.path.begin(), changed.path, shared) != 0) continue;
            const Line line = loan.line;
            slot->hold(hole(Cause::severing, changed.line));
            slot->loan.line = line;
        }
    }

  private:
    enum class Cause : std::uint8_t { none, move, null, severing };

    static Value hole(Cause cause, Line line) { return {Kind::hole, Integer{line} << 8 | static_cast<Integer>(cause)}; }
    static const char* after(const char* name) { return name + __builtin_strlen(name) + 1; }

    static std::size_t size(const char* path) {
        const char* end = path;
        while (*end != '\0') end = after(end);
        return static_cast<std::size_t>(end - path);
    }

    static void expect_no_hole(const Value& value, const char* spelling, const char* verb, Line line) {
        if (value.kind() != Kind::hole) return;
        constexpr const char* causes[] = {"a move", "a `null`", "a change to its owner"};
        const Integer cause = value.scalar() & 0xff;
        if (cause == 0) fail(Ending::hole, line, "`%s` is %s before its variable has a value", spelling, verb);
        const auto made_on = static_cast<Line>(value.scalar() >> 8);
        fail(Ending::hole, line, "`%s` is %s after %s on line %u", spelling, verb, causes[cause - 1], made_on);
    }

    // The elements of a list are always intact, since no name reaches into one.
    static void expect_intact(const Value& value, std::size_t levels, const Place& place) {
        if (levels == 0) return;
        for (const Dependent& dependent : value.dependents()) {
            expect_no_hole(dependent.value, place.spelling, "used", place.line);
            expect_intact(dependent.value, levels - 1, place);
        }
    }

    static void expect_unsevered(Slot& temporary) {
        if ((*temporary).kind() != Kind::hole) return;
        fail(Ending::hole, temporary.loan.line, "an alias is used after a change to its owner on line %u",
             static_cast<Line>((*temporary).scalar() >> 8));
    }

    void expect_unsevered(Register first, Register count) {
        for (Register number = first; number != first + count; ++number) expect_unsevered(slots_[number]);
    }

    // Refuses a change through an alias, except that a `fwd` parameter first gets its own copy.
    void expect_owner(const Place& place, const char* verb) {
        Slot& root = slots_[place.root];
        if (root.loan.lender == Lender::forwarded) root.hold(root.owned(place.line));
        if (root.loan.lender != Lender::none) {
            fail(Ending::hole, place.line, "`%s` is %s, but its variable is a read-only alias", place.spelling, verb);
        }
    }

    // Follows the fields that lie before `end`.
    Value& follow(const Place& place, const char* end, const char* verb) {
        Value* value = &(*this)[place.root];
        for (const char* name = place.path;; name = after(name)) {
            expect_no_hole(*value, place.spelling, verb, place.line);
            if (name == end) return *value;
            value = &value->field(name, place.line);
        }
    }

    [[nodiscard]] std::size_t level(const Place& place) const {
        std::size_t level = place.root == closure_ ? call_.closure_level : 0;
        for (const char* name = place.path; *name != '\0'; name = after(name)) ++level;
        return level;
    }

    [[gnu::noinline]] void punch(const Place& place, Cause cause) {
        deepest_hole = level(place) > deepest_hole ? level(place) : deepest_hole;
        write(place, hole(cause, place.line));
    }

    [[gnu::noinline]] void lend(Register to, const Value& value, const Place& owner, Line line) {
        const Loan& above = slots_[owner.root].loan;
        Loan loan{Lender::local, line, owner.root, {}};
        if (above.lender == Lender::local || above.lender == Lender::caller) {
            loan = {above.lender, line, above.root, above.path};
        }
        for (std::size_t byte = 0; byte < size(owner.path) && loan.path.len() < longest_path_; ++byte) {
            loan.path.append(owner.path[byte], line);
        }
        slots_[to].view(value);
        slots_[to].loan = take(loan);
        has_lent_ = true;
        // This comes last, since `y = ref y.a` may overwrite its own owner.
        sever({to, "", "", owner.line});
    }

    void enter(Register to, Routine routine, const Call& call) {
        Value result = routine(call);
        for (Register index = 0; index != call.count; ++index) call.arguments[index].hold({});
        set(to, take(result), call.line);
    }

    Slot* slots_;
    Register count_;
    Register closure_;
    Register longest_path_;
    Call call_;
    Depth depth_ = call_.depth;
    bool has_lent_ = false;
};

// A part that is to be changed. A key that `may_be_new` is added.
inline Value& part_of(Value& owner, const Value& index, bool may_be_new, Line line) {
    expect_changeable(owner, line);
    return may_be_new ? owner.slot(index, line) : owner.edit(index, line);
}

inline Value get(const Value& dict, const Value& key, Value missing, Line line) {
    return has(dict, key, line) ? copy(dict.part(key, line), line) : take(missing);
}

inline List<Value> read_lines(const Value& path, Line line) {
    List<Value> lines;
    for (File file(path.text("a path must be a string", line), line); file.next();)
        lines.append(Value(file.text(0)), line);
    return lines;
}

inline List<Value> read_table(const Value& path, const Value& options, Line line) {
    List<Value> rows;
    for (File file(path.text("a path must be a string", line), options, line); file.next();)
        rows.append(file.row(), line);
    return rows;
}

} // namespace sysm::holes
