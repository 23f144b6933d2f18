#pragma once

#include <cstddef>
#include <string>

namespace clsas {

/// The processes that mpirun started, or this process alone. MPI is initialised only in the first case.
class Cluster {
public:
    /// Throws if there are several processes and clsas was built without MPI, or with another than the launcher's.
    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster();

    [[nodiscard]] std::size_t rank() const { return rank_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t rank_on_node() const { return rank_on_node_; }

    void send_to_first(const std::string& message) const;
    [[nodiscard]] std::string receive_from(std::size_t sender) const;

private:
    bool initialised_ = false;
    std::size_t rank_ = 0;
    std::size_t size_ = 1;
    std::size_t rank_on_node_ = 0;
};

}  // namespace clsas
