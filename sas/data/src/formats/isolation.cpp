#include "formats/isolation.hpp"

#include "text/text.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace clprog::sas::data {
namespace {

/// One end of a pipe. `transfer` lists the fields once for both directions, so the two ends cannot disagree.
class Channel {
public:
    Channel(int descriptor, bool is_sender) : descriptor_(descriptor), is_sender_(is_sender) {}
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel() { close(descriptor_); }

    void transfer(std::string& text) { transfer_values(text); }

    void transfer(std::vector<Measurement>& measurements) {
        transfer_size(measurements);
        for (Measurement& measurement : measurements) {
            transfer(measurement.title);
            transfer_size(measurement.notices);
            for (std::string& notice : measurement.notices) transfer(notice);

            std::vector<Quantity> quantities;
            quantities.reserve(measurement.columns.size());
            for (const auto& entry : measurement.columns) quantities.push_back(entry.first);
            transfer_values(quantities);
            for (const Quantity quantity : quantities) {
                transfer(measurement.columns[quantity].unit);
                transfer_values(measurement.columns[quantity].values);
            }
        }
    }

private:
    template <typename List>
    void transfer_size(List& list) {
        std::size_t size = list.size();
        transfer_bytes(&size, sizeof size);
        list.resize(size);
    }

    template <typename List>
    void transfer_values(List& values) {
        transfer_size(values);
        transfer_bytes(values.data(), values.size() * sizeof(typename List::value_type));
    }

    void transfer_bytes(void* data, std::size_t size) const {
        auto* next = static_cast<char*>(data);
        while (size > 0) {
            const ssize_t done = is_sender_ ? write(descriptor_, next, size) : read(descriptor_, next, size);
            if (done < 0 && errno == EINTR) continue;
            if (done <= 0) fail("the HDF5 library crashed or ran out of time: the file is damaged");
            next += done;
            size -= static_cast<std::size_t>(done);
        }
    }

    int descriptor_;
    bool is_sender_;
};

/// A crash of the child must be quiet: no handler of the host program, no message, no core file.
void confine(std::size_t seconds) {
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPIPE, SIGINT, SIGTERM}) {
        std::signal(number, SIG_DFL);
    }
    if (const int nowhere = open("/dev/null", O_WRONLY); nowhere >= 0) dup2(nowhere, STDERR_FILENO);
    const rlimit no_core{0, 0};
    const rlimit time{seconds, seconds};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_CPU, &time);
}

[[noreturn]] void serve(int descriptor, const std::function<std::vector<Measurement>()>& read) noexcept {
    std::string error;
    std::vector<Measurement> measurements;
    try {
        measurements = read();
    } catch (const std::exception& failure) {
        error = failure.what();
    }
    try {
        Channel channel(descriptor, true);
        channel.transfer(error);
        channel.transfer(measurements);
    } catch (const std::exception&) {
        _exit(1);
    }
    _exit(0);
}

struct Child {
    pid_t id;

    ~Child() {
        while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
};

[[noreturn]] void fail_to_start(int error) {
    fail("cannot start a process to read the file: ", std::generic_category().message(error));
}

}  // namespace

std::vector<Measurement> read_in_child_process(const std::function<std::vector<Measurement>()>& read,
                                               std::size_t seconds) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    const pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        confine(seconds);
        serve(ends[1], read);
    }
    const int fork_error = errno;
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        fail_to_start(fork_error);
    }

    const Child child{id};  // outlives the channel, whose closing ends a child that is still writing
    Channel channel(ends[0], false);
    std::string error;
    std::vector<Measurement> measurements;
    channel.transfer(error);
    channel.transfer(measurements);
    if (!error.empty()) fail(error);
    return measurements;
}

}  // namespace clprog::sas::data
