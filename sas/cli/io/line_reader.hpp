#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace clsas {

/// After this error the reader can still be used, and goes on with the next line.
class LineTooLong : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads a file, or standard input for "-", a line at a time. It never waits for more than the current line, so a
/// program at the other end of a pipe gets each reply before it sends the next line.
class LineReader {
public:
    static constexpr std::size_t max_line_bytes = std::size_t{256} << 20;

    explicit LineReader(std::string path);

    /// The next line, without its newline. Throws if it cannot be read or is too long.
    [[nodiscard]] std::optional<std::string> next();

    /// The number of the line last returned, counted from 1.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }

private:
    struct Close {
        void operator()(std::FILE* file) const;
    };

    std::string path_;
    std::unique_ptr<std::FILE, Close> file_;
    std::size_t line_number_ = 0;
    bool is_within_line_ = false;  // the rest of a line that was too long has yet to be skipped
};

}  // namespace clsas
