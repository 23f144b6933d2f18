#include "platform/quiet_compiler.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>

namespace clprog::detail {
namespace {

std::mutex mutex;
int holders = 0;
int real_descriptor = -1;
int held_descriptor = -1;

/// "2 errors generated.", or "1 warning and 1 error generated."
bool is_tally(std::string_view line) {
    return line.find_first_of("123456789") == 0 &&
           (line.ends_with(" error generated.\n") || line.ends_with(" errors generated.\n"));
}

void pass_on(int descriptor) {
    FILE* held = fdopen(descriptor, "r");
    if (held == nullptr) {
        close(descriptor);
        return;
    }
    std::fseek(held, 0, SEEK_SET);
    char* line = nullptr;
    std::size_t capacity = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, held)) > 0;) {
        const std::string_view text(line, static_cast<std::size_t>(length));
        if (!is_tally(text)) std::fwrite(text.data(), 1, text.size(), stderr);
    }
    std::free(line);
    std::fclose(held);
}

}  // namespace

QuietCompiler::QuietCompiler() {
    const std::lock_guard lock(mutex);
    if (holders++ > 0) return;
    real_descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    held_descriptor = real_descriptor < 0 ? -1 : memfd_create("clprog-stderr", MFD_CLOEXEC);
    if (held_descriptor >= 0) dup2(held_descriptor, STDERR_FILENO);
}

QuietCompiler::~QuietCompiler() {
    const std::lock_guard lock(mutex);
    if (--holders > 0 || real_descriptor < 0) return;
    dup2(real_descriptor, STDERR_FILENO);
    close(real_descriptor);
    if (held_descriptor >= 0) pass_on(held_descriptor);
}

}  // namespace clprog::detail
