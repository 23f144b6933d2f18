#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace clsas {

/// The reader can go on after this, with the next line.
class LineTooLong : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads a file, or standard input for "-", a line at a time and never past the line, so it can serve a dialogue.
class LineReader {
public:
    static constexpr std::size_t max_line_bytes = std::size_t{256} << 20;

    explicit LineReader(std::string path);

    /// The next line, without its newline. Throws if it cannot be read or is too long.
    [[nodiscard]] std::optional<std::string> next();

    /// Of the line last returned, from 1.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }

private:
    struct Close {
        void operator()(std::FILE* file) const;
    };

    std::string path_;
    std::unique_ptr<std::FILE, Close> file_;
    std::size_t line_number_ = 0;
    bool is_within_line_ = false;  // the rest of a line that was too long is still to be passed over
};

}  // namespace clsas
