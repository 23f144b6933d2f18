#pragma once

#include <algorithm>
#include <clprog/source.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace test_kernels {

std::span<const std::pair<std::string_view, std::string_view>> files();

/// One way to build one of the files.
struct Build {
    std::string file;
    clprog::Precision precision = clprog::Precision::Single;
    std::string options = {};

    /// What the device must support.
    [[nodiscard]] clprog::Precision needs() const {
        return options.find("-DEXPECTED_SIZE=8") != std::string::npos ? clprog::Precision::Double : precision;
    }

    [[nodiscard]] std::string source() const {
        std::string text = clprog::clbase(precision);
        for (const std::string_view name : {std::string_view("expect.h"), std::string_view(file)}) {
            const auto found = std::ranges::find(files(), name, [](const auto& entry) { return entry.first; });
            text += clprog::named_source(name, found->second);
        }
        return text;
    }
};

/// Each has a kernel `check`, in the form of expect.h.
inline std::vector<Build> self_checking_builds() {
    using enum clprog::Precision;
    return {
        {"c99.cl"},
        {"c99.cl", Single, "-cl-single-precision-constant -cl-mad-enable -D LITERAL_SIZE=4"},
        {"clbase.cl", Single, "-DUSE_DOUBLE_PRECISION=0 -DEXPECTED_SIZE=4"},
        {"clbase.cl", Single, "-DUSE_DOUBLE_PRECISION= -DUSE_NATIVE_MATH -DEXPECTED_SIZE=8"},
        {"clbase.cl", Single, "-DUSE_HALF_MATH -DUSE_64_BIT_INTEGER -DML_DOUBLE_PRECISION -DEXPECTED_SIZE=4"},
        {"clbase.cl", Fast, "-DEXPECTED_SIZE=4"},
        {"clbase.cl", Double, "-DEXPECTED_SIZE=8"},
        {"clbase.cl", Half, "-DEXPECTED_SIZE=2"},
        {"dialect.cl"},
        {"integers.cl"},
        {"math.cl", Single},
        {"math.cl", Double},
        {"math.cl", Half},
        {"vectors.cl"},
        {"work_items.cl"},
    };
}

}  // namespace test_kernels
