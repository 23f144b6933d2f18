#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

#include "platform/process.hpp"

namespace clsas {
namespace {

namespace fs = std::filesystem;

// A signal may be handled on any thread. Each side sets its own flag before it reads the other's, so one of them acts.
std::atomic<bool> is_deferring = false;
std::atomic<int> received_signal = 0;

void end_if_signalled() {
    const int signal = received_signal;
    if (signal == 0) return;
    constexpr std::string_view message = "\nclsas: interrupted\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    // A calling script stops too only if the process dies of the signal, and not if it exits.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void on_signal(int signal) {
    received_signal = signal;
    if (!is_deferring) end_if_signalled();
}

fs::path path_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

// Whether PoCL can write where it keeps its cache by default. It makes the folders that are missing.
bool has_usual_pocl_cache() {
    fs::path caches = path_in("XDG_CACHE_HOME");
    if (caches.empty()) caches = path_in("HOME").empty() ? "/tmp" : path_in("HOME") / ".cache";
    std::error_code ignored;
    fs::path folder = fs::absolute(caches / "pocl" / "kcache", ignored);
    while (folder.has_relative_path() && !fs::exists(folder, ignored)) folder = folder.parent_path();
    std::string trial = folder / ".clsas-XXXXXX";
    return mkdtemp(trial.data()) != nullptr && rmdir(trial.c_str()) == 0;
}

// One of a child's standard streams. A socket pair is a pipe that can be written without the risk of SIGPIPE.
class Channel {
public:
    Channel() {
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()) != 0) {
            throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
        }
    }
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel() {
        close_ours();
        close_childs();
    }

    [[nodiscard]] int ours() const { return ends_[0]; }
    [[nodiscard]] int childs() const { return ends_[1]; }
    [[nodiscard]] bool is_open() const { return ours() >= 0; }
    void close_childs() { close_end(ends_[1]); }

    /// Sends what fits and removes it from `text`. Closes at the end of the text, or when the child has stopped
    /// reading.
    void send_from(std::string_view& text) {
        const ssize_t count = send(ours(), text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
        if (text.empty() || (count < 0 && errno != EAGAIN && errno != EINTR)) close_ours();
    }

    /// Appends what has arrived. Closes when the child has closed its end.
    void receive_into(std::string& text) {
        std::array<char, 1 << 16> buffer{};
        const ssize_t count = read(ours(), buffer.data(), buffer.size());
        if (count < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot read a pipe");
        if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
        if (count == 0) close_ours();
    }

private:
    void close_ours() { close_end(ends_[0]); }
    static void close_end(int& end) {
        if (end >= 0) close(std::exchange(end, -1));
    }

    std::array<int, 2> ends_{};
};

pid_t spawn(std::vector<std::string>& arguments, std::array<Channel, 3>& streams) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int number = 0; const Channel& stream : streams) {
        posix_spawn_file_actions_adddup2(&actions, stream.childs(), number++);
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, pointers.front(), &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
    for (Channel& stream : streams) stream.close_childs();
    return child;
}

}  // namespace

void handle_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited = {};
        sigaction(signal, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN) std::signal(signal, on_signal);
    }
    std::signal(SIGXFSZ, SIG_IGN);
}

DeferredSignals::DeferredSignals() {
    is_deferring = true;
    end_if_signalled();
}

DeferredSignals::~DeferredSignals() {
    is_deferring = false;
    end_if_signalled();
}

void provide_pocl_cache() {
    constexpr const char* variable = "POCL_CACHE_DIR";
    if (std::getenv(variable) != nullptr || has_usual_pocl_cache()) return;
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error) / ("clprog-" + std::to_string(geteuid()));
    if (error) return;
    mkdir(folder.c_str(), S_IRWXU);
    // PoCL loads code from this folder, so it must be one that nobody else can have filled.
    struct stat status = {};
    const bool is_private = lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                            status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
    if (is_private) setenv(variable, (folder / "pocl").c_str(), 1);
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

ProgramResult run_program(std::vector<std::string> arguments, std::string_view input) {
    std::array<Channel, 3> streams;
    auto& [in, out, err] = streams;
    const pid_t child = spawn(arguments, streams);

    // All three are served together, or each process could wait for the other to empty a full pipe.
    ProgramResult result;
    while (in.is_open() || out.is_open() || err.is_open()) {
        std::array<pollfd, 3> ready{{{in.ours(), POLLOUT, 0}, {out.ours(), POLLIN, 0}, {err.ours(), POLLIN, 0}}};
        if (poll(ready.data(), ready.size(), -1) < 0 && errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot wait for " + arguments.front());
        }
        if (ready[0].revents != 0) in.send_from(input);
        if (ready[1].revents != 0) out.receive_into(result.output);
        if (ready[2].revents != 0) err.receive_into(result.messages);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "lost " + arguments.front());
    }
    result.succeeded = status == 0 && input.empty();
    return result;
}

}  // namespace clsas
