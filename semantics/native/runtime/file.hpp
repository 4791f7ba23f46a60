// Rows and lines from files. The reader itself is sysm's, in Rust, and is linked only into programs that use it.
#pragma once

#include "value.hpp"

namespace sysm::border {

struct Bytes {
    const char* data;
    std::size_t size;
};

enum class SettingKind : std::uint8_t { text, boolean, texts, other };

// A Boolean is its `count`.
struct Setting {
    Bytes name;
    SettingKind kind;
    const Bytes* texts;
    std::size_t count;
};

enum class ColumnKind : std::uint8_t { integer, real, text };

struct Column {
    const char* name;
    ColumnKind kind;
};

// A cell is an integer, the bits of a real, or the offset and the size of a text that has 16 readable bytes.
struct Batch {
    std::size_t rows;
    std::size_t stride;
    const Word* cells;
    const char* text;
    bool is_ascii;
};

extern "C" {
void* sysm_open_table(Bytes path, const Setting* settings, std::size_t count);
void* sysm_open_lines(Bytes path);
const Column* sysm_file_columns(void* reader, std::size_t* count);
bool sysm_file_next(void* reader, Batch* batch);
const char* sysm_file_error(void* reader);
void sysm_close_file(void* reader);
}

inline Bytes bytes(const Chars& text) { return {text.data(), text.size()}; }

inline void* open_table(const Chars& path, const Value& options, Line line) {
    options.expect(Kind::record, "`read_table` needs a record of options", line);
    List<Setting> settings;
    List<List<Bytes>> all_texts;
    for (const auto& [name, value] : options.dependents()) {
        SettingKind kind = SettingKind::other;
        List<Bytes> texts;
        if (value.kind() == Kind::text) {
            kind = SettingKind::text;
            texts.append(bytes(value.text()), line);
        } else if (value.kind() == Kind::list) {
            for (const Value& element : value.list()) {
                if (element.kind() == Kind::text) texts.append(bytes(element.text()), line);
            }
            if (texts.len() == value.list().len()) kind = SettingKind::texts;
        } else if (value.kind() == Kind::boolean) {
            kind = SettingKind::boolean;
        }
        const auto count = static_cast<std::size_t>(kind == SettingKind::boolean ? value.scalar() : texts.len());
        settings.append({{name, __builtin_strlen(name)}, kind, texts.begin(), count}, line);
        all_texts.append(take(texts), line);
    }
    return sysm_open_table(bytes(path), settings.begin(), static_cast<std::size_t>(settings.len()));
}

} // namespace sysm::border

namespace sysm {

// It stands before the first row. Lines are rows with one text.
class File {
  public:
    File(const Chars& path, Line line) : reader_(border::sysm_open_lines(border::bytes(path))), line_(line) {}
    File(const Chars& path, const Value& options, Line line)
        : reader_(border::open_table(path, options, line)), line_(line) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() { border::sysm_close_file(reader_); }

    SYSM_INLINE bool next() { return ++row_ < batch_.rows || next_batch(); }

    [[nodiscard]] SYSM_INLINE Integer integer(std::size_t column) const { return static_cast<Integer>(cell(column)); }
    [[nodiscard]] SYSM_INLINE Real real(std::size_t column) const { return __builtin_bit_cast(Real, cell(column)); }

    [[nodiscard]] SYSM_INLINE Text text(std::size_t column) const {
        const Word place = cell(column);
        return {Chars::padded(batch_.text + static_cast<std::uint32_t>(place), place >> 32, batch_.is_ascii), line_};
    }

    // The row, where its columns are known only now.
    [[nodiscard]] Value row() const {
        std::size_t count = 0;
        const border::Column* const columns = border::sysm_file_columns(reader_, &count);
        Value record;
        for (std::size_t column = 0; column != count; ++column) {
            Value& field = record.set(columns[column].name, line_);
            switch (columns[column].kind) {
            case border::ColumnKind::integer: field = Value(integer(column)); break;
            case border::ColumnKind::real: field = Value(real(column)); break;
            case border::ColumnKind::text: field = Value(text(column)); break;
            }
        }
        return record;
    }

  private:
    [[nodiscard]] SYSM_INLINE Word cell(std::size_t column) const {
        return batch_.cells[(column * batch_.stride) + row_];
    }

    bool next_batch() {
        row_ = 0;
        while (border::sysm_file_next(reader_, &batch_)) {
            if (batch_.rows != 0) return true;
        }
        if (const char* const error = border::sysm_file_error(reader_)) fail(Ending::error, line_, "%s", error);
        return false;
    }

    void* reader_;
    Line line_;
    border::Batch batch_{};
    std::size_t row_ = 0;
};

} // namespace sysm
