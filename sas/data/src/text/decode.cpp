#include "text/decode.hpp"

#include "common/encoding.hpp"
#include "common/error.hpp"
#include "common/file.hpp"
#include "text/limits.hpp"
#include "text/text.hpp"

#include <array>

namespace clprog::sas::data {
namespace {

/// DOS ends a file with Ctrl-Z. It may stand before or after the last line end, and within files that were joined.
void blank_dos_end_marks(std::string& text) {
    const auto is_boundary = [](char c) { return c == '\r' || c == '\n' || c == '\x1A'; };
    for (std::size_t at = text.find('\x1A'); at != std::string::npos; at = text.find('\x1A', at + 1)) {
        if (at + 1 == text.size() || is_boundary(text[at + 1]) || (at > 0 && is_boundary(text[at - 1]))) text[at] = ' ';
    }
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file) {
    return common::failing_as<DataError>([&] { return common::read_file(file, max_file_bytes); });
}

std::string decode(std::string_view bytes, const std::string& encoding) {
    if (bytes.starts_with("\x1F\x8B")) fail("this is a gzip archive; unpack it first");
    if (bytes.starts_with("PK\x03\x04")) fail("this is a zip archive or a spreadsheet; unpack it, or save it as CSV");

    // Byte-order marks also occur within files that were joined.
    static constexpr std::array<Replacement, 5> plain{
        {{"\uFEFF", ""}, {"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}, {"\u202F", " "}}};
    std::string text =
        replace_symbols(common::failing_as<DataError>([&] { return common::to_utf8(bytes, encoding); }), plain);
    blank_dos_end_marks(text);
    if (text.find('\0') != std::string::npos) {
        fail(
            "the file holds zero bytes: it is damaged, or in a binary format that is not read; if it is UTF-16 "
            "without a byte-order mark, give --encoding UTF-16LE");
    }
    return text;
}

}  // namespace clprog::sas::data
