#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/translate/macros.hpp"
#include "cuda/translate/tokens.hpp"

namespace clprog::cuda {

/// A C99 preprocessor. NVRTC cannot show its own preprocessed text, and the translation must see through macros.
/// Failures are BuildErrors.
class Preprocessor {
public:
    explicit Preprocessor(std::vector<std::string> include_dirs = {}) : include_dirs_(std::move(include_dirs)) {}

    /// The source's tokens after preprocessing. Its macros stay defined for later calls.
    Tokens run(std::string_view source, const std::string& file);

    /// What #warning said, as lines of a build log.
    [[nodiscard]] const std::string& warnings() const { return warnings_; }
    /// Whether any source held `#pragma OPENCL FP_CONTRACT OFF`.
    [[nodiscard]] bool forbids_contraction() const { return forbids_contraction_; }

private:
    struct Conditional {
        Token start;
        bool is_active = false;
        bool is_decided = false;
        bool had_else = false;
    };

    [[nodiscard]] bool is_active() const { return conditionals_.empty() || conditionals_.back().is_active; }
    void read(std::string_view source, const std::string& file);
    void include(const Token& name, TokenSpan operands);
    void branch(const Token& name, TokenSpan operands);
    bool holds(const Token& name, TokenSpan operands);
    void obey(const Token& name, TokenSpan operands);
    void renumber(const Token& name, TokenSpan operands);
    void pragma(const Token& place, TokenSpan operands);
    void expand_pending();

    std::vector<std::string> include_dirs_;
    std::set<std::string> included_once_;
    int include_depth_ = 0;
    Macros macros_;
    std::vector<Conditional> conditionals_;
    std::shared_ptr<const std::string> file_;
    long line_shift_ = 0;
    Tokens pending_;  // a macro's arguments may span lines, so text is expanded in runs
    Tokens output_;
    std::string warnings_;
    bool forbids_contraction_ = false;
};

}  // namespace clprog::cuda
