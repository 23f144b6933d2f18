#include "common/text.hpp"

#include <random>

#include "common/encoding.hpp"
#include "common/error.hpp"
#include "support/catch.hpp"

using namespace clprog::common;
using namespace std::string_view_literals;

TEST_CASE("splitting keeps empty pieces") {
    CHECK(split("a,,b,", ',') == std::vector<std::string_view>{"a", "", "b", ""});
    CHECK(split("", ',') == std::vector<std::string_view>{""});
}

TEST_CASE("a byte-order mark names the encoding, whatever the caller says") {
    for (const std::string_view bytes : {"\xEF\xBB\xBFq\xC3\x85"sv, "\xFF\xFEq\0\xC5\0"sv, "\xFE\xFF\0q\0\xC5"sv,
                                         "\xFF\xFE\0\0q\0\0\0\xC5\0\0\0"sv, "\0\0\xFE\xFF\0\0\0q\0\0\0\xC5"sv}) {
        CHECK(to_utf8(bytes) == "qÅ");
        CHECK(to_utf8(bytes, "CP1252") == "qÅ");
    }
}

TEST_CASE("without a mark, the encoding is the one named, or UTF-8") {
    CHECK(to_utf8("1/\xB5m", "CP1252") == "1/µm");
    CHECK(to_utf8("25 \xB0 nm⁻¹") == "25 \uFFFD nm⁻¹");
    CHECK(to_utf8("cut \xE2") == "cut \uFFFD");
    CHECK(to_utf8("\xFF\xFE\0\xD8q\0"sv) == "\uFFFDq");
    CHECK_THROWS_AS(to_utf8("q", "no such encoding"), BadInput);
}

TEST_CASE("stray bytes never change the ASCII around them") {
    const auto ascii_of = [](std::string text) {
        std::erase_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
        return text;
    };
    std::mt19937 random(1);
    std::string bytes = "q";
    for (int i = 0; i < 50'000; ++i) bytes += static_cast<char>(random());
    const std::string text = to_utf8(bytes);
    CHECK(ascii_of(text) == ascii_of(bytes));
    CHECK(to_utf8(text) == text);
}
