#include "plot/gnuplot.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "io/console.hpp"
#include "io/json_output.hpp"

namespace clsas {
namespace {

[[noreturn]] void fail(int code, const char* what) { throw std::system_error(code, std::generic_category(), what); }

// A nameless file. Unlike a pipe it never fills, so neither process waits for the other.
class ScratchFile {
public:
    ScratchFile() : file_(std::tmpfile()) {
        if (file_ == nullptr) fail(errno, "cannot make a temporary file for gnuplot");
    }
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile() { std::fclose(file_); }

    [[nodiscard]] int descriptor() const { return fileno(file_); }

    void fill(std::string_view text) {
        if (std::fwrite(text.data(), 1, text.size(), file_) != text.size() || std::fflush(file_) != 0) {
            fail(errno, "cannot write a temporary file for gnuplot");
        }
        lseek(descriptor(), 0, SEEK_SET);
    }

    [[nodiscard]] std::string contents() const {
        std::string text(static_cast<std::size_t>(lseek(descriptor(), 0, SEEK_END)), '\0');
        if (pread(descriptor(), text.data(), text.size(), 0) != std::ssize(text)) {
            fail(errno, "cannot read gnuplot's output");
        }
        return text;
    }

private:
    std::FILE* file_;
};

}  // namespace

std::string gnuplot_text(std::string_view text) {
    // An SVG must be UTF-8, and a file's name need not be. Writing JSON replaces the bytes that are not.
    const std::string valid = Json::parse(json_line(text));
    // Backquotes and macros are expanded before a line is parsed, so all that could matter is written in octal.
    std::string quoted = "\"";
    for (const char character : printable(valid)) {
        const bool special = std::string_view("\"'`@\\#;$&<>\t").find(character) != std::string_view::npos;
        quoted += special ? fmt::format("\\{:03o}", static_cast<int>(character)) : std::string(1, character);
    }
    return quoted + '"';
}

std::string run_gnuplot(std::string_view script) {
    ScratchFile input;
    const ScratchFile output;
    const ScratchFile log;
    input.fill(script);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log.descriptor(), STDERR_FILENO);
    std::string program = "gnuplot";
    std::string no_user_settings = "--default-settings";
    const std::array<char*, 3> arguments{program.data(), no_user_settings.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail(error, "--plot needs gnuplot (package gnuplot-nox), which could not be started");

    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) fail(errno, "lost track of gnuplot");
    }
    if (status != 0) throw std::runtime_error("gnuplot failed:\n" + log.contents());
    return output.contents();
}

}  // namespace clsas
