#include "generator/mutator.h"

#include "generator/choices.h"

namespace shapefuzz {

namespace {

using Passages = std::vector<Passage>;
using Filter = llvm::function_ref<bool(const Passage &)>;

/// The topics of which a case may have more or fewer passages.
struct List {
  Topic topic;
  /// Mutants of mutants would otherwise grow for ever.
  size_t longest;
  unsigned weight;
};

constexpr List kLists[] = {{Topic::Op, 10, 4},
                           {Topic::Edit, 4, 8},
                           {Topic::Step, 9, 6},
                           {Topic::OpTransform, 2, 1},
                           {Topic::FunctionTransform, 4, 3}};

bool isListed(const Passage &passage) {
  return llvm::any_of(
      kLists, [&](const List &list) { return list.topic == passage.topic; });
}

class Mutator {
public:
  Mutator(Recipe parent, uint64_t seed)
      : recipe(std::move(parent)), passages(recipe.passages),
        choose(Choices::fromSeed(seed)) {}

  void changeChoice();
  void redrawPassage();
  void insertPassage();
  void erasePassage();
  void movePassage();
  void redrawSchedule();
  void mutateOnce();
  void borrowFrom(const Recipe &other);
  Recipe finish();

private:
  std::optional<size_t> pickPassage(Filter fits);
  Topic pickList();
  void insert(const Passage &passage, bool atEnd);

  Recipe recipe;
  Passages &passages;
  Choices choose;
};

} // namespace

std::optional<size_t> Mutator::pickPassage(Filter fits) {
  auto fitting =
      llvm::filter_to_vector(llvm::seq(passages.size()),
                             [&](size_t at) { return fits(passages[at]); });
  return fitting.empty() ? std::nullopt : std::optional(choose.pick(fitting));
}

/// A list that the case has, or that its program can always take.
Topic Mutator::pickList() {
  auto lists = llvm::filter_to_vector(kLists, [&](const List &list) {
    return list.topic == Topic::Op ||
           (list.topic == Topic::Edit && recipe.base) ||
           llvm::is_contained(
               llvm::map_range(passages, std::mem_fn(&Passage::topic)),
               list.topic);
  });
  return choose.pickWeighted(lists).topic;
}

void Mutator::insert(const Passage &passage, bool atEnd) {
  std::optional<size_t> sibling = pickPassage(
      [&](const Passage &other) { return other.topic == passage.topic; });
  passages.insert(atEnd || !sibling ? passages.end()
                                    : passages.begin() + *sibling,
                  passage);
}

void Mutator::redrawSchedule() {
  std::erase_if(passages, [](const Passage &passage) {
    return !isAboutProgram(passage.topic) && passage.topic != Topic::Pipeline;
  });
}

void Mutator::changeChoice() {
  auto isOpen = [](const Choice &choice) { return choice.count > 1; };
  std::optional<size_t> at = pickPassage([&](const Passage &passage) {
    return llvm::any_of(passage.choices, isOpen);
  });
  if (!at)
    return;
  auto open = llvm::make_filter_range(passages[*at].choices, isOpen);
  Choice &choice =
      *std::next(open.begin(), choose.below(llvm::range_size(open)));
  choice = turn(choice, (choice.taken + choose.between(1, choice.count - 1)) %
                            choice.count);
}

void Mutator::redrawPassage() {
  std::optional<size_t> at = pickPassage(
      [](const Passage &passage) { return passage.topic != Topic::Pipeline; });
  if (!at)
    return;
  passages[*at].choices.clear();
  if (choose.chance(40))
    passages[*at].subject = 0;
}

void Mutator::insertPassage() {
  Topic topic = pickList();
  insert({topic}, choose.chance(60));
}

void Mutator::erasePassage() {
  if (std::optional<size_t> at = pickPassage(isListed))
    passages.erase(passages.begin() + *at);
}

void Mutator::movePassage() {
  std::optional<size_t> at = pickPassage(isListed);
  if (!at)
    return;
  Passage moved = passages[*at];
  if (choose.chance(50))
    passages.erase(passages.begin() + *at);
  insert(moved, choose.chance(30));
}

void Mutator::mutateOnce() {
  struct Entry {
    void (Mutator::*apply)();
    unsigned weight;
  };
  constexpr Entry kMutations[] = {
      {&Mutator::changeChoice, 4},  {&Mutator::redrawPassage, 4},
      {&Mutator::insertPassage, 8}, {&Mutator::erasePassage, 1},
      {&Mutator::movePassage, 1},   {&Mutator::redrawSchedule, 2}};
  (this->*choose.pickWeighted(kMutations).apply)();
}

void Mutator::borrowFrom(const Recipe &other) {
  if (choose.chance(40)) {
    std::erase_if(passages, [](const Passage &passage) {
      return !isAboutProgram(passage.topic);
    });
    llvm::copy_if(
        other.passages, std::back_inserter(passages),
        [](const Passage &passage) { return !isAboutProgram(passage.topic); });
    return;
  }
  Topic topic = pickList();
  auto offered =
      llvm::filter_to_vector(other.passages, [&](const Passage &passage) {
        return passage.topic == topic;
      });
  if (offered.empty())
    return insertPassage();
  for (const Passage &passage :
       llvm::ArrayRef(offered).drop_front(choose.below(offered.size())))
    insert(passage, /*atEnd=*/true);
}

Recipe Mutator::finish() {
  for (const List &list : kLists) {
    auto isInList = [&](const Passage &passage) {
      return passage.topic == list.topic;
    };
    for (size_t length = llvm::count_if(passages, isInList);
         length > list.longest; --length)
      passages.erase(passages.begin() + *pickPassage(isInList));
  }
  recipe.seed = choose.bits();
  recipe.isAsGiven = false;
  return std::move(recipe);
}

Recipe mutate(Recipe parent, uint64_t seed) {
  Mutator mutator(std::move(parent), seed);
  for (int count = Choices::fromSeed(~seed).pick({1, 2, 2, 3, 4}); count > 0;
       --count)
    mutator.mutateOnce();
  return mutator.finish();
}

Recipe crossOver(Recipe parent, const Recipe &other, uint64_t seed) {
  Mutator mutator(std::move(parent), seed);
  mutator.borrowFrom(other);
  return mutator.finish();
}

} // namespace shapefuzz
