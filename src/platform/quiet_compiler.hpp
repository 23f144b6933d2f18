#pragma once

namespace clprog::detail {

/// For a build that may well fail. The Clang within a driver prints "1 error generated." on standard error, and no
/// option stops it. While any of these objects lives, standard error is held back. It is then passed on without those
/// lines, so that nothing is lost of what other threads have written.
class QuietCompiler {
public:
    QuietCompiler();
    QuietCompiler(const QuietCompiler&) = delete;
    QuietCompiler& operator=(const QuietCompiler&) = delete;
    ~QuietCompiler();
};

}  // namespace clprog::detail
