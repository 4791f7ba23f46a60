// Dijkstra's shortest paths over one array of edges, with the library's binary heap.
#include "../common.h"

#include <algorithm>
#include <queue>
#include <vector>

namespace {

struct Edge {
    int to;
    int weight;
};

// The edges that leave node `n` are those from `first[n]` up to `first[n + 1]`.
struct Graph {
    std::vector<int> first;
    std::vector<Edge> edges;
};

struct Entry {
    int node;
    int distance;

    bool operator<(const Entry& other) const { return distance > other.distance; }
};

Graph make_graph(int nodes) {
    Generator random(3);
    Graph graph;
    graph.first.reserve(nodes + 1L);
    graph.edges.reserve(nodes * 7L);
    graph.first.push_back(0);
    for (int node = 0; node < nodes; ++node) {
        graph.edges.push_back({(node + 1) % nodes, 1000});
        for (int left = 2 + random(5); left > 0; --left) {
            graph.edges.push_back({random(nodes), 1 + random(999)});
        }
        graph.first.push_back(static_cast<int>(graph.edges.size()));
    }
    return graph;
}

void find_distances(const Graph& graph, int source, std::priority_queue<Entry>& heap, std::vector<int>& distances) {
    distances.assign(graph.first.size() - 1, 1000000000);
    distances[source] = 0;
    heap.push({source, 0});
    while (!heap.empty()) {
        const Entry nearest = heap.top();
        heap.pop();
        if (nearest.distance > distances[nearest.node]) {
            continue;
        }
        for (int i = graph.first[nearest.node], end = graph.first[nearest.node + 1]; i < end; ++i) {
            const Edge edge = graph.edges[i];
            const int distance = nearest.distance + edge.weight;
            if (distance < distances[edge.to]) {
                distances[edge.to] = distance;
                heap.push({edge.to, distance});
            }
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    const Graph graph = make_graph(size);
    std::priority_queue<Entry> heap;
    std::vector<int> distances;
    int farthest = 0;
    long total = 0;
    for (long round = 0; round < 30; ++round) {
        find_distances(graph, static_cast<int>(round * size / 30), heap, distances);
        for (const int distance : distances) {
            total += distance;
            farthest = std::max(farthest, distance);
        }
    }
    std::printf("summary = {farthest = %d, total = %ld}\n", farthest, total);
}
