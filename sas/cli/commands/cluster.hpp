#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clsas {

struct MpiOptions {
    bool disabled = false;
    std::vector<std::string> arguments{};  ///< the whole command line, on which the ranks must agree
};

/// The processes that an MPI launcher started, or this process alone. MPI is initialised only in the first case.
class Cluster {
public:
    /// Throws if there are several processes, and they cannot share one command: they were given different ones, or
    /// clsas was built without MPI or with another MPI than the launcher's.
    explicit Cluster(const MpiOptions& options);
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster();

    [[nodiscard]] std::size_t rank() const { return rank_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t rank_on_node() const { return rank_on_node_; }

    void wait_for_all() const;
    void send_to_first(const std::string& message) const;
    [[nodiscard]] std::string receive_from(std::size_t sender) const;

private:
    bool uses_mpi_ = false;
    std::size_t rank_ = 0;
    std::size_t size_ = 1;
    std::size_t rank_on_node_ = 0;
};

}  // namespace clsas
