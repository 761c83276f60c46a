// What depends on what in one block. A node is one run of an instruction by a warp.
#pragma once

#include "oracle/emulator/emulator.h"
#include "oracle/reference/explain/derivation.h"
#include "oracle/reference/explain/marked_code.h"

namespace cureduce::explaining {

/// One result of one lane of a node, or else a byte of an input.
struct Provenance {
  static constexpr std::uint8_t sameLane = 0xff;

  /// Nodes count from 1. Without a node, `buffer` counts from 1 too, and 0 means that nothing is
  /// known.
  std::uint32_t node = 0;
  std::uint8_t lane = 0;
  std::uint8_t part = 0;
  std::uint16_t buffer = 0;
  std::uint64_t offset = 0;

  bool operator==(const Provenance&) const = default;
};

struct Link {
  /// The lanes and the part that depend on it.
  emulator::LaneMask lanes = 0;
  std::uint8_t part = allParts;
  bool isIndex = false;
  Provenance source;
};

struct Node {
  std::uint32_t instruction = 0;
  std::uint32_t firstLink = 0;
  emulator::LaneMask active = 0;
  /// In the block.
  std::uint32_t firstThread = 0;
  Location location;
};

struct Graph {
  std::vector<Node> nodes{1};
  std::vector<Link> links;
  /// Of each byte of the element.
  std::vector<Provenance> roots;
  Blob finalContent;

  std::span<const Link> linksOf(std::uint32_t node) const {
    return std::span(links).subspan(
        nodes[node].firstLink,
        (node + 1 < nodes.size() ? nodes[node + 1].firstLink : links.size()) -
            nodes[node].firstLink);
  }
};

/// One block of a run of marked code.
struct TracedRun {
  const MarkedCode& code;
  const emulator::Program& program;
  const Inputs& inputs;
  emulator::Options options;
  std::uint64_t block = 0;
};

Graph graphOf(const TracedRun& run, ElementId element);

} // namespace cureduce::explaining
