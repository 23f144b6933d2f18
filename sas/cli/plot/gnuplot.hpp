#pragma once

#include <string>
#include <string_view>

namespace clsas {

constexpr const char* gnuplot_program = "gnuplot";

constexpr std::string_view viridis =
    "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n";

/// A gnuplot string that stays text whatever it holds: no command, macro or line break takes effect in it.
[[nodiscard]] std::string gnuplot_text(std::string_view text);

/// gnuplot leaves `]]>` and `&#x` unescaped in the text of an SVG, and writes neither of its own accord.
[[nodiscard]] std::string with_text_escaped(std::string_view svg);

/// Runs gnuplot on the script, with no shell, and returns its standard output. Throws if it is missing or fails.
[[nodiscard]] std::string run_gnuplot(std::string_view script);

}  // namespace clsas
