#include "common/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "common/error.hpp"

namespace clprog::common {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
    std::string_view bytes;
    const char* encoding;
    std::size_t code_unit;  // in bytes
};

// UTF-32LE comes first, since its mark starts with that of UTF-16LE.
constexpr std::array<ByteOrderMark, 5> byte_order_marks{{{"\xFF\xFE\0\0"sv, "UTF-32LE", 4},
                                                         {"\0\0\xFE\xFF"sv, "UTF-32BE", 4},
                                                         {"\xFF\xFE", "UTF-16LE", 2},
                                                         {"\xFE\xFF", "UTF-16BE", 2},
                                                         {"\xEF\xBB\xBF", "UTF-8", 1}}};

std::string convert(std::string_view bytes, const char* encoding, std::size_t code_unit) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw BadInput(fmt::format("'{}' is not a known encoding; use one such as UTF-16LE or CP1252", encoding));
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

    std::string text;
    text.reserve(bytes.size());
    std::array<char, 16384> block{};
    while (!bytes.empty()) {
        char* input = const_cast<char*>(bytes.data());  // iconv only reads it
        char* output = block.data();
        std::size_t unread = bytes.size();
        std::size_t unused = block.size();
        const bool is_invalid = iconv(opened, &input, &unread, &output, &unused) == SIZE_MAX && errno != E2BIG;
        text.append(block.data(), output);
        if (is_invalid) {
            text += "\uFFFD";
            unread -= std::min(unread, code_unit);
        }
        bytes.remove_prefix(bytes.size() - unread);
    }
    return text;
}

}  // namespace

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
    for (const auto& [mark, marked_encoding, code_unit] : byte_order_marks) {
        if (bytes.starts_with(mark)) return convert(bytes.substr(mark.size()), marked_encoding, code_unit);
    }
    return convert(bytes, encoding.empty() ? "UTF-8" : encoding.c_str(), 1);
}

}  // namespace clprog::common
