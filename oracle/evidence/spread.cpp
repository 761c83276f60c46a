#include "oracle/evidence/spread.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cureduce {
namespace {

/// Some seeds take every error to one end of its bounds, so a GPU hardly leaves their spread.
constexpr long double widthsOfMargin = 0.5;
constexpr long double ulpsOfMargin = 2;
constexpr long double widthsOfFarOutlier = 16;
constexpr std::size_t timesTheUsualOutliers = 4;
/// Floats that are further apart than this share of their size differ by more than rounding.
constexpr long double shareOfRounding = 1.0L / 64;

/// Far beyond every double, yet with room to be added up.
constexpr long double infinite = 1e1000L;
constexpr long double notANumber = 1e2000L;

long double comparable(long double number) {
  return std::isnan(number) ? notANumber : std::clamp(number, -infinite, infinite);
}

Numbers sortedOf(Numbers numbers) {
  const auto firstNan = std::partition(numbers.begin(), numbers.end(),
                                       [](long double number) { return !std::isnan(number); });
  std::sort(numbers.begin(), firstNan);
  return numbers;
}

Numbers sumOf(const Numbers& numbers) {
  return {std::accumulate(numbers.begin(), numbers.end(), 0.0L)};
}

long double magnitudeOf(const Numbers& numbers) {
  long double sum = 0;
  for (const long double number : numbers)
    sum += std::isfinite(number) ? std::abs(number) : 0;
  return sum;
}

/// The mean distance between the runs, over the elements that are finite in all.
long double meanWidthOf(std::span<const Numbers> runs) {
  long double sum = 0;
  for (std::size_t element = 0; element < runs.front().size(); ++element) {
    const auto [low, high] = std::ranges::minmax(
        runs | std::views::transform([&](const Numbers& run) { return comparable(run[element]); }));
    sum += low > -infinite && high < infinite ? high - low : 0;
  }
  return sum / std::max<std::size_t>(runs.front().size(), 1);
}

} // namespace

Spread::Envelope::Envelope(std::span<const Numbers> runs, long double ulp, long double noise) {
  // A few runs may happen to be close in one element, so none counts as closer than the mean.
  const long double meanWidth = ulp != 0 ? meanWidthOf(runs) : 0;
  const auto marginAround = [&](long double low, long double high) -> long double {
    if (ulp == 0)
      return low == high ? 0 : infinite;
    return widthsOfMargin * std::max(high - low, meanWidth) +
           ulpsOfMargin * (ulp * std::max(-low, high) + noise);
  };
  const long double meanMagnitude =
      magnitudeOf(runs.front()) / std::max<std::size_t>(runs.front().size(), 1);

  std::vector<std::size_t> outliers(runs.size());
  std::vector<std::pair<long double, std::size_t>> values(runs.size());
  for (std::size_t element = 0; element < runs.front().size(); ++element) {
    for (std::size_t run = 0; run < runs.size(); ++run)
      values[run] = {comparable(runs[run][element]), run};
    std::ranges::sort(values);
    const auto [low, lowRun] = values.front();
    const auto [high, highRun] = values.back();
    lowest.push_back(low - marginAround(low, high));
    highest.push_back(high + marginAround(low, high));
    if (low == high)
      continue;
    isSteady &= ulp != 0 && high - low <= shareOfRounding * meanMagnitude;
    const long double nextLow = values[1].first;
    const long double nextHigh = values[values.size() - 2].first;
    outliers[lowRun] += low < nextLow - marginAround(nextLow, high);
    outliers[highRun] += high > nextHigh + marginAround(low, nextHigh);
  }
  usualOutliers = std::ranges::max(outliers);
}

std::vector<std::size_t> Spread::Envelope::outside(const Numbers& actual) const {
  std::vector<std::size_t> elements;
  for (std::size_t element = 0; element < actual.size(); ++element)
    if (const long double number = comparable(actual[element]);
        number < lowest[element] || number > highest[element])
      elements.push_back(element);
  return elements;
}

Spread::Spread(std::span<const Numbers> runs, long double ulp)
    : inPlace_(runs, ulp), sorted_(llvm::map_to_vector<0>(runs, sortedOf), ulp),
      summed_(llvm::map_to_vector<0>(runs, sumOf), ulp, ulp * magnitudeOf(runs.front())) {}

Outliers Spread::outliersOf(const Numbers& actual) const {
  if (!inPlace_.isSteady && ((sorted_.isSteady && !sorted_.outside(sortedOf(actual)).empty()) ||
                             (summed_.isSteady && !summed_.outside(sumOf(actual)).empty())))
    return {Deviation::Gross};
  std::vector<std::size_t> elements = inPlace_.outside(actual);
  if (elements.empty())
    return {};
  const auto isFar = [&](std::size_t element) {
    const long double width = inPlace_.highest[element] - inPlace_.lowest[element];
    return std::abs(comparable(actual[element]) - inPlace_.lowest[element]) >
           widthsOfFarOutlier * width;
  };
  if (inPlace_.isSteady && llvm::any_of(elements, isFar))
    return {Deviation::Gross, std::move(elements)};
  if (elements.size() <= timesTheUsualOutliers * inPlace_.usualOutliers)
    return {Deviation::Usual, std::move(elements)};
  return {inPlace_.isSteady ? Deviation::Gross : Deviation::Unusual, std::move(elements)};
}

} // namespace cureduce
