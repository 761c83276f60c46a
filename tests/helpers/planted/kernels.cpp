#include "tests/helpers/planted/kernels.h"

#include "tests/helpers/lawful/dice.h"

#include <fmt/format.h>
#include <optional>

namespace cureduce::planted {
namespace {

using enum Effect;

constexpr unsigned mostParts = 4;

/// Writes the kernel of one seed. Its parts share no memory, so each loss has its own effect.
class Writer {
public:
  /// The safeguard with the number `lost` is left out.
  Writer(std::uint64_t seed, std::optional<unsigned> lost) : dice_(seed), lost_(lost) {
    twins_.blocks = 1 + dice_.below(4);
    twins_.threads = 64 << dice_.below(2);
    constexpr std::array parts{&Writer::tile,     &Writer::tree,        &Writer::histogram,
                               &Writer::ticket,   &Writer::lock,        &Writer::lookBack,
                               &Writer::handOver, &Writer::asyncCopies, &Writer::maximum,
                               &Writer::warpSwap};
    std::string calls;
    for (unsigned count = 1 + dice_.below(mostParts); part_ < count; ++part_) {
      text_ += fmt::format("__device__ void part{}(const int* in, int* out, int* work) {{\n"
                           "  const int T = {}, G = {};\n"
                           "  const int t = threadIdx.x, b = blockIdx.x, id = b * T + t;{}}}\n",
                           part_, twins_.threads, twins_.blocks, (this->*dice_.pick(parts))());
      calls += fmt::format("  part{0}(in, out + {1}, work + {1});\n", part_,
                           part_ * elementsInEachBuffer / mostParts);
    }
    text_ += fmt::format("__global__ void k(const int* in, int* out, int* work) {{\n{}}}\n", calls);
  }

  const std::string& text() const { return text_; }
  const Twins& twins() const { return twins_; }
  unsigned safeguards() const { return safeguards_; }

private:
  /// One choice in the text, which may be made wrongly in several ways.
  struct Loss {
    std::string_view name;
    Effect effect;
    std::string_view text;
  };

  std::string_view safeguard(std::string_view kept, std::initializer_list<Loss> losses) {
    for (const Loss& loss : losses)
      if (safeguards_++ == lost_) {
        twins_.loss = loss.name;
        twins_.effect = loss.effect;
        kept = loss.text;
      }
    return kept;
  }
  std::string_view barrier(std::string_view name, bool matters = true) {
    return safeguard("__syncthreads();", {{name, matters ? Race : Harmless}});
  }
  Effect betweenBlocks(Effect effect) const { return twins_.blocks > 1 ? effect : Harmless; }
  unsigned shift() { return dice_.pick(std::array{0, 1, 7, 32, 33}); }

  std::string tile() {
    const unsigned gap = shift();
    const unsigned rounds = 1 + dice_.below(3);
    const auto filled = barrier("tile: barrier before the read", gap != 0);
    const auto used = barrier("tile: barrier before the refill", gap != 0 && rounds > 1);
    return fmt::format(R"(
  __shared__ int tile[T];
  for (int round = 0; round < {}; ++round) {{
    tile[t] = in[id + round] + round;
    {}
    out[id] += tile[(t + {}) % T];
    {}
  }}
)",
                       rounds, filled, gap, used);
  }

  std::string tree() {
    const auto filled = barrier("tree: first barrier");
    const auto halved = barrier("tree: barrier in the loop", twins_.threads > 64);
    const auto inWarp = safeguard("__syncwarp();", {{"tree: __syncwarp in the last warp", Race}});
    return fmt::format(R"(
  __shared__ int sums[T];
  sums[t] = in[id];
  {}
  for (int gap = T / 2; gap > 32; gap /= 2) {{
    if (t < gap) sums[t] += sums[t + gap];
    {}
  }}
  if (t < 32)
    for (int gap = 32; gap > 0; gap /= 2) {{
      if (t < gap) sums[t] += sums[t + gap];
      {}
    }}
  if (t == 0) out[b] = sums[0];
)",
                       filled, halved, inWarp);
  }

  std::string histogram() {
    const auto cleared = safeguard("bins[t] = 0", {{"histogram: clearing", Unset}});
    const auto ready = barrier("histogram: barrier after clearing");
    const auto counted = barrier("histogram: barrier after counting");
    const auto add =
        safeguard("atomicAdd",
                  {{"histogram: scope of the global sum", betweenBlocks(Race), "atomicAdd_block"}});
    return fmt::format(R"(
  __shared__ int bins[8];
  if (t < 8) {{ {}; }}
  {}
  atomicAdd(&bins[in[id] % 8], 1);
  {}
  if (t < 8) {}(&out[t], bins[t]);
)",
                       cleared, ready, counted, add);
  }

  std::string ticket() {
    const auto release = safeguard(
        "__threadfence();",
        {{"ticket: release fence", betweenBlocks(Race)},
         {"ticket: scope of the release fence", betweenBlocks(Race), "__threadfence_block();"}});
    const auto stored = barrier("ticket: barrier before the ticket", twins_.blocks > 1);
    const auto told = barrier("ticket: barrier after the ticket");
    const auto acquire =
        safeguard("__threadfence();", {{"ticket: acquire fence", betweenBlocks(MissingFence)}});
    return fmt::format(R"(
  __shared__ bool isLast;
  work[1 + id] = in[id] + 1;
  {}
  {}
  if (t == 0) isLast = atomicAdd(work, 1) == G - 1;
  {}
  if (isLast) {{
    {}
    for (int block = 0; block < G; ++block) out[t] += work[1 + block * T + t];
  }}
)",
                       release, stored, told, acquire);
  }

  std::string lock() {
    const auto acquire = safeguard("__threadfence();", {{"lock: acquire fence", MissingFence}});
    const auto release = safeguard(
        "__threadfence();",
        {{"lock: release fence", Race},
         {"lock: scope of the release fence", betweenBlocks(Race), "__threadfence_block();"}});
    return fmt::format(R"(
  if (t % 32 == 0) {{
    int* lock = work + {};
    while (atomicCAS(lock, 0, 1) != 0) {{}}
    {}
    *out += in[id] + 1;
    {}
    atomicExch(lock, 0);
  }}
)",
                       dice_.below(200), acquire, release);
  }

  std::string lookBack() {
    const Effect effect = betweenBlocks(Race);
    const auto load = safeguard("acquire.gpu", {{"look-back: acquire", effect, "relaxed.gpu"}});
    const auto store =
        safeguard("release.gpu", {{"look-back: release", effect, "relaxed.gpu"},
                                  {"look-back: scope of the release", effect, "release.cta"}});
    return fmt::format(R"(
  if (t == {0}) {{
    for (int ready = b == 0; !ready;)
      asm volatile("ld.{1}.s32 %0, [%1];" : "=r"(ready) : "l"(work + (b - 1) * {3}) : "memory");
    out[b] = (b > 0 ? out[b - 1] : 0) + in[id] + 1;
    asm volatile("st.{2}.s32 [%0], 1;" :: "l"(work + b * {3}) : "memory");
  }}
)",
                       dice_.below(twins_.threads), load, store, 1 + dice_.below(128));
  }

  std::string handOver() {
    return fmt::format(R"(
  __shared__ int items[32];
  const bool meet = {0};
  if (t < 32) {{
    items[t] = in[id];
    if (meet) asm volatile("bar.arrive {1}, 64;" ::: "memory");
  }} else if (t < 64) {{
    if (meet) asm volatile("bar.sync {1}, 64;" ::: "memory");
    out[id] = items[63 - t];
  }}
)",
                       safeguard("true", {{"hand-over: named barrier", Race, "false"}}), 1 + part_);
  }

  std::string asyncCopies() {
    const unsigned gap = shift();
    const auto wait =
        safeguard("wait_group 0", {{"copy: wait", Race, "commit_group"},
                                   {"copy: depth of the wait", Race, "wait_group 1"}});
    const auto arrived = barrier("copy: barrier after the wait", gap != 0);
    return fmt::format(R"(
  __shared__ int stage[T];
  const unsigned address = __cvta_generic_to_shared(stage + t);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"(address), "l"(in + id) : "memory");
  asm volatile("cp.async.commit_group; cp.async.{};" ::: "memory");
  {}
  out[id] = stage[(t + {}) % T];
)",
                       wait, arrived, gap);
  }

  std::string maximum() {
    const bool takesFirst = dice_.oneIn(2);
    const auto start =
        safeguard(" = {}", {{"maximum: first value", takesFirst ? Harmless : Unset}});
    return fmt::format(R"(
  int best[2]{};
  for (int i = 0; i < 6; ++i)
    if ({}in[id + i] > best[i % 2]) best[i % 2] = in[id + i];
  out[id] = best[0] - best[1];
)",
                       start, takesFirst ? "i < 2 || " : "");
  }

  std::string warpSwap() {
    const unsigned mask = dice_.pick(std::array{0, 1, 16});
    return fmt::format(
        R"(
  __shared__ int slots[T];
  slots[t] = in[id];
  {}
  out[id] = slots[t ^ {}];
)",
        safeguard("__syncwarp();", {{"swap: __syncwarp", mask != 0 ? Race : Harmless}}), mask);
  }

  lawful::Dice dice_;
  const std::optional<unsigned> lost_;
  unsigned safeguards_ = 0;
  unsigned part_ = 0;
  std::string text_;
  Twins twins_;
};

} // namespace

Twins generateTwins(std::uint64_t seed) {
  const Writer correct(seed, std::nullopt);
  const Writer faulty(seed, lawful::Dice(~seed).below(correct.safeguards()));
  Twins twins = faulty.twins();
  twins.correct = correct.text();
  twins.faulty = faulty.text();
  return twins;
}

} // namespace cureduce::planted
