// Dicts: a list of entries in the order of their keys' arrival, and a hash table of their positions.
#pragma once

#include "compare.hpp"

namespace sysm {

// Ends the run, and shows the key.
template <class Key> [[noreturn, gnu::cold, gnu::noinline]] void no_key(const Key& key, Line line);

// Its address differs from run to run, so that no file can be made to collide. Only speed depends on it.
inline const char hash_seed = 0;

// An `Entry` has a `key` and a `value`, and `with_key` makes one. A string is looked up by its `Chars`.
template <class Entry> class Dict {
  public:
    [[nodiscard]] SYSM_INLINE Integer len() const { return entries_.len() - removed_; }

    template <class Key> [[nodiscard]] SYSM_INLINE bool has(const Key& key) const { return find(key) != nullptr; }

    template <class Key> [[nodiscard]] SYSM_INLINE const Entry* find(const Key& key) const {
        if (slots_.len() == 0) return nullptr;
        const Word slot = slots_.begin()[search(key, code(key))];
        if (slot == 0) return nullptr;
        latest_ = static_cast<std::uint32_t>(slot) - 1;
        return entries_.begin() + latest_;
    }

    template <class Key> [[nodiscard]] SYSM_INLINE const auto& at(const Key& key, Line line) const {
        if (!is_latest(key) && SYSM_RARELY(find(key) == nullptr)) no_key(key, line);
        return entries_.begin()[latest_].value;
    }

    template <class Key> [[nodiscard]] SYSM_INLINE auto& at(const Key& key, Line line) {
        static_cast<void>(static_cast<const Dict*>(this)->at(key, line));
        return entries_.begin()[latest_].value;
    }

    // The key's value, to be assigned. Adding it may move the others.
    template <class Key> [[nodiscard]] SYSM_INLINE auto& slot(const Key& key, Line line) {
        if (!is_latest(key)) find_or_add(key, line);
        return entries_.begin()[latest_].value;
    }

    template <class Key> void remove(const Key& key, Line line) {
        if (slots_.len() == 0) return;
        const std::size_t index = search(key, code(key));
        if (slots_.begin()[index] == 0) return;
        const Integer position = static_cast<std::uint32_t>(slots_.begin()[index]) - 1;
        vacate(index);
        entries_.begin()[position] = Entry{};
        while (is_removed_.len() <= position) is_removed_.append(false, line);
        is_removed_.begin()[position] = true;
        latest_ = none;
        if (++removed_ > len()) compact(line);
    }

    // It passes over the entries that were removed.
    template <class Element> struct Cursor {
        Element& operator*() const { return *entry; }
        void operator++() { ++entry; }

        bool operator!=(const Entry* end) {
            while (entry != end && dict->is_removed(entry)) ++entry;
            return entry != end;
        }

        const Dict* dict;
        Element* entry;
    };

    [[nodiscard]] Cursor<Entry> begin() { return {this, entries_.begin() + removed_first()}; }
    [[nodiscard]] Cursor<const Entry> begin() const { return {this, entries_.begin() + removed_first()}; }
    [[nodiscard]] const Entry* end() const { return entries_.end(); }

    // Nothing else may be done with the dict afterwards.
    List<Entry> take_entries(Line line) {
        if (removed_ == 0) return take(entries_);
        List<Entry> present;
        present.expect(len(), line);
        for (Entry& entry : *this) present.append(take(entry), line);
        return present;
    }

  private:
    static constexpr std::uint32_t none = UINT32_MAX;

    template <class Key> SYSM_INLINE static Word code(const Key& key) {
        return hash(reinterpret_cast<std::uintptr_t>(&hash_seed), key) >> 32;
    }

    template <class Key> [[nodiscard]] SYSM_INLINE bool is_at(std::uint32_t position, const Key& key) const {
        return same(static_cast<const Key&>(entries_.begin()[position].key), key);
    }

    // A program tends to test for a key, read its value and write it in turn.
    template <class Key> [[nodiscard]] SYSM_INLINE bool is_latest(const Key& key) const {
        return latest_ < entries_.len() && is_at(latest_, key);
    }

    // How many were removed before the first that is left. A queue leaves many.
    [[nodiscard]] Integer removed_first() const {
        if (removed_ == 0) return 0;
        const void* const kept = __builtin_memchr(is_removed_.begin(), 0, static_cast<std::size_t>(is_removed_.len()));
        return kept == nullptr ? is_removed_.len() : static_cast<const bool*>(kept) - is_removed_.begin();
    }

    [[nodiscard]] bool is_removed(const Entry* entry) const {
        const Integer position = entry - entries_.begin();
        return position < is_removed_.len() && is_removed_.begin()[position];
    }

    [[nodiscard]] SYSM_INLINE std::size_t mask() const { return static_cast<std::size_t>(slots_.len()) - 1; }

    // The index of the key's slot, or else of an empty one for it.
    template <class Key> [[nodiscard]] SYSM_INLINE std::size_t search(const Key& key, Word code) const {
        for (std::size_t index = code & mask();; index = (index + 1) & mask()) {
            const Word slot = slots_.begin()[index];
            if (slot == 0 || (slot >> 32 == code && is_at(static_cast<std::uint32_t>(slot) - 1, key))) return index;
        }
    }

    template <class Key> void find_or_add(const Key& key, Line line) {
        if (SYSM_RARELY(2 * len() >= slots_.len())) grow_slots(line);
        const Word wanted = code(key);
        Word& slot = slots_.begin()[search(key, wanted)];
        if (slot == 0) {
            if constexpr (std::is_base_of_v<Chars, Key>) {
                entries_.append(Entry::with_key(Text(key, line)), line);
            } else {
                entries_.append(Entry::with_key(copy(key, line)), line);
            }
            slot = wanted << 32 | static_cast<Word>(entries_.len());
        }
        latest_ = static_cast<std::uint32_t>(slot) - 1;
    }

    void place(Word slot) {
        std::size_t index = slot >> 32 & mask();
        while (slots_.begin()[index] != 0) index = (index + 1) & mask();
        slots_.begin()[index] = slot;
    }

    [[gnu::noinline]] void grow_slots(Line line) {
        const List<Word> old = take(slots_);
        slots_ = List<Word>::zeros(old.len() == 0 ? 4 : 2 * old.len(), line);
        for (const Word slot : old) {
            if (slot != 0) place(slot);
        }
    }

    // Moves back the slots that were pushed past this one.
    void vacate(std::size_t index) {
        Word* const slots = slots_.begin();
        for (std::size_t next = (index + 1) & mask(); slots[next] != 0; next = (next + 1) & mask()) {
            if (((next - (slots[next] >> 32)) & mask()) < ((next - index) & mask())) continue;
            slots[index] = slots[next];
            index = next;
        }
        slots[index] = 0;
    }

    [[gnu::noinline]] void compact(Line line) {
        List<Entry> present = take_entries(line);
        *this = Dict();
        entries_ = take(present);
        while (2 * len() >= slots_.len()) grow_slots(line);
        for (const Entry& entry : entries_)
            place(code(entry.key) << 32 | static_cast<Word>(&entry - entries_.begin() + 1));
    }

    List<Entry> entries_;
    // Each is 0, or has a key's code in its high half and its position, counted from 1, in the low one.
    List<Word> slots_;
    // It is as long as it needs to be.
    List<bool> is_removed_;
    std::uint32_t removed_ = 0;
    mutable std::uint32_t latest_ = none;
};

template <class Entry> bool same(const Dict<Entry>& one, const Dict<Entry>& other) {
    if (one.len() != other.len()) return false;
    // NOLINTNEXTLINE(readability-use-anyofallof): the runtime does without <algorithm>.
    for (const Entry& entry : one) {
        const Entry* const found = other.find(entry.key);
        if (found == nullptr || !same(entry.value, found->value)) return false;
    }
    return true;
}

template <class Entry> Word hash(Word state, const Dict<Entry>& dict) {
    Word sum = 0;
    for (const Entry& entry : dict) sum += hash(hash(state, entry.key), entry.value);
    return mix(state, sum);
}

template <class Entry, class Key> SYSM_INLINE Dict<Entry> remove(Dict<Entry> dict, const Key& key, Line line) {
    dict.remove(key, line);
    return dict;
}

} // namespace sysm
