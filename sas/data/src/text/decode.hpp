// From a file's bytes to text.
#pragma once

#include <string>
#include <string_view>

namespace clprog::sas::data {

/// UTF-8 from any encoding of Unicode, or from Windows-1252, which covers Latin-1.
std::string to_utf8(std::string_view bytes);

/// The same for a whole file, with typographic minus signs and spaces made plain. Refuses binary data.
std::string decode(std::string_view bytes);

}  // namespace clprog::sas::data
