#include "text/decode.hpp"

#include "text/text.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <array>
#include <cstdint>
#include <limits>

namespace clprog::sas::data {
namespace {

using namespace std::string_view_literals;

/// ICU tells the older encodings apart by their languages, which a table of numbers does not have.
std::string encoding_of(std::string_view bytes) {
    constexpr int no_evidence = 20;  // of 100
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
    std::int32_t count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
        const std::string_view name = ucsdet_getName(match, &status);
        if (name.starts_with("UTF") && ucsdet_getConfidence(match, &status) > no_evidence) return std::string(name);
    }
    return "windows-1252";
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
    if (bytes.empty()) return {};
    std::string text(std::min<std::size_t>(3 * bytes.size(), std::numeric_limits<std::int32_t>::max()), '\0');
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t length =
        ucnv_convert("UTF-8", encoding_of(bytes).c_str(), text.data(), static_cast<std::int32_t>(text.size()),
                     bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
    if (U_FAILURE(status) != 0) fail("the text cannot be decoded (", u_errorName(status), ")");
    text.resize(static_cast<std::size_t>(length));
    return text;
}

std::string decode(std::string_view bytes) {
    if (bytes.starts_with("\x1F\x8B")) fail("this is a gzip archive; unpack it first");
    if (bytes.starts_with("PK\x03\x04")) fail("this is a zip archive or a spreadsheet; unpack it, or save it as CSV");

    // Byte-order marks also occur within files that were joined; Ctrl-Z ends files from DOS.
    static constexpr std::array<Replacement, 5> plain{
        {{"\uFEFF", ""}, {"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}, {"\u202F", " "}}};
    std::string text = replace_symbols(to_utf8(bytes), plain);
    if (text.ends_with('\x1A')) text.pop_back();
    if (contains(text, "\0"sv)) {
        fail("the file holds zero bytes: it is damaged, or in a binary format that is not read");
    }
    return text;
}

}  // namespace clprog::sas::data
