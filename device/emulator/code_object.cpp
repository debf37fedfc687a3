#include "device/emulator/code_object.h"

#include "device/emulator/failure.h"

#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/JSON.h"

namespace shapefuzz::emulator {
namespace {

namespace elf = llvm::ELF;
namespace json = llvm::json;
using ElfFile = llvm::object::ELF64LEFile;

constexpr uint64_t largestImage = uint64_t{1} << 28;
constexpr uint32_t largestArguments = 1 << 16;
/// Segments and sections can overlap, so each may cost as much as the file.
constexpr size_t mostHeaders = 256;

llvm::Error malformed(const llvm::Twine &what) {
  return llvm::createStringError(what);
}

bool fits(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

/// llvm::msgpack::Document trusts its input, so metadata becomes JSON instead.
llvm::Expected<json::Value> readMessagePack(llvm::msgpack::Reader &reader,
                                            unsigned depth = 0) {
  using llvm::msgpack::Type;
  llvm::msgpack::Object object;
  llvm::Expected<bool> present = reader.read(object);
  if (!present)
    return present.takeError();
  if (!*present || depth > 16)
    return malformed("its metadata is cut short or nested too deeply");
  if (object.Kind == Type::UInt)
    return object.UInt;
  if (object.Kind == Type::String)
    return json::isUTF8(object.Raw) ? object.Raw.str()
                                    : json::fixUTF8(object.Raw);
  if (object.Kind != Type::Array && object.Kind != Type::Map)
    return nullptr;

  bool isMap = object.Kind == Type::Map;
  json::Array items;
  for (size_t i = 0; i < (isMap ? 2 : 1) * object.Length; ++i) {
    llvm::Expected<json::Value> item = readMessagePack(reader, depth + 1);
    if (!item)
      return item;
    items.push_back(std::move(*item));
  }
  if (!isMap)
    return items;
  json::Object map;
  for (size_t i = 0; i < items.size(); i += 2)
    map[items[i].getAsString().value_or("").str()] = std::move(items[i + 1]);
  return map;
}

class Parser {
public:
  Parser(const ElfFile &file, CodeObject &object)
      : file(file), object(object) {}

  llvm::Error parse() {
    auto segments = file.program_headers();
    if (!segments)
      return segments.takeError();
    auto sections = file.sections();
    if (!sections)
      return sections.takeError();
    if (segments->size() + sections->size() > mostHeaders)
      return malformed("it has more than " + llvm::Twine(mostHeaders) +
                       " segments and sections");

    object.firstWritable = largestImage;
    for (const auto &segment : *segments)
      if (llvm::Error error = readSegment(segment))
        return error;
    for (const auto &section : *sections)
      if (llvm::Error error =
              section.sh_type == elf::SHT_DYNSYM ? readSymbols(section)
              : section.sh_type == elf::SHT_RELA ? readRelocations(section)
                                                 : llvm::Error::success())
        return error;

    llvm::msgpack::Reader reader(metadata);
    llvm::Expected<json::Value> root = readMessagePack(reader);
    if (!root)
      return root.takeError();
    for (const json::Value &kernel : listIn(*root, "amdhsa.kernels"))
      if (llvm::Error error = readKernel(kernel))
        return error;
    return llvm::Error::success();
  }

private:
  static const json::Array &listIn(const json::Value &value,
                                   llvm::StringRef key) {
    static const json::Array empty;
    const json::Object *map = value.getAsObject();
    const json::Array *list = map ? map->getArray(key) : nullptr;
    return list ? *list : empty;
  }

  llvm::Error readSegment(const ElfFile::Elf_Phdr &segment) {
    auto contents = file.getSegmentContents(segment);
    if (!contents)
      return contents.takeError();
    if (segment.p_type == elf::PT_NOTE)
      return readNotes(segment);
    if (segment.p_type != elf::PT_LOAD)
      return llvm::Error::success();
    if (!fits(segment.p_vaddr, segment.p_memsz, largestImage) ||
        contents->size() > segment.p_memsz)
      return malformed("a segment is too large");
    uint64_t end = segment.p_vaddr + segment.p_memsz;
    object.image.resize(std::max<uint64_t>(object.image.size(), end));
    llvm::copy(*contents, object.image.begin() + segment.p_vaddr);
    if (segment.p_flags & elf::PF_X) {
      object.codeBegin = segment.p_vaddr;
      object.codeEnd = end;
    }
    if (segment.p_flags & elf::PF_W)
      object.firstWritable =
          std::min<uint64_t>(object.firstWritable, segment.p_vaddr);
    return llvm::Error::success();
  }

  llvm::Error readNotes(const ElfFile::Elf_Phdr &segment) {
    llvm::Error error = llvm::Error::success();
    for (auto note : file.notes(segment, error))
      if (note.getType() == elf::NT_AMDGPU_METADATA)
        metadata = note.getDescAsStringRef(/*Align=*/4);
    return error;
  }

  llvm::Error readSymbols(const ElfFile::Elf_Shdr &section) {
    auto names = file.getStringTableForSymtab(section);
    if (!names)
      return names.takeError();
    if (llvm::Error error = file.symbols(&section).moveInto(symbols))
      return error;
    for (const auto &symbol : symbols) {
      auto name = symbol.getName(*names);
      if (!name)
        return name.takeError();
      if (symbol.isUndefined() && !name->empty())
        return malformed("it needs the undefined symbol " + *name);
      addresses[*name] = symbol.st_value;
    }
    return llvm::Error::success();
  }

  llvm::Error readRelocations(const ElfFile::Elf_Shdr &section) {
    auto relocations = file.relas(section);
    if (!relocations)
      return relocations.takeError();
    for (const auto &relocation : *relocations) {
      uint32_t type = relocation.getType(false),
               symbol = relocation.getSymbol(false);
      uint64_t addend = relocation.r_addend;
      if (type == elf::R_AMDGPU_ABS64 && symbol < symbols.size())
        addend += symbols[symbol].st_value;
      else if (type != elf::R_AMDGPU_RELATIVE64)
        return malformed("it has a relocation of type " + llvm::Twine(type));
      if (!fits(relocation.r_offset, 8, object.image.size()))
        return malformed("a relocation is outside the segments");
      object.relocations.push_back({relocation.r_offset, addend});
    }
    return llvm::Error::success();
  }

  llvm::Error readKernel(const json::Value &description) {
    Kernel kernel;
    std::string symbol;
    uint64_t argumentBytes = 0, maxThreads = 0;
    json::Path::Root root("metadata");
    json::ObjectMapper fields(description, root);
    if (!fields || !fields.map(".name", kernel.name) ||
        !fields.map(".symbol", symbol) ||
        !fields.map(".kernarg_segment_size", argumentBytes) ||
        !fields.map(".max_flat_workgroup_size", maxThreads))
      return root.getError();
    if (argumentBytes > largestArguments || maxThreads > largestWorkgroup)
      return malformed(kernel.name + " takes too many arguments or threads");
    kernel.argumentBytes = argumentBytes;
    kernel.maxThreads = maxThreads;

    for (const json::Value &argument : listIn(description, ".args")) {
      std::string kind;
      uint64_t offset = 0, size = 0;
      json::ObjectMapper place(argument, root);
      if (!place || !place.map(".value_kind", kind) ||
          !place.map(".offset", offset) || !place.map(".size", size))
        return root.getError();
      if (!fits(offset, size, argumentBytes))
        return malformed("an argument of " + kernel.name + " is out of place");
      kernel.arguments.push_back(
          {kind, static_cast<uint32_t>(offset), static_cast<uint32_t>(size)});
    }

    auto address = addresses.find(symbol);
    if (address == addresses.end() ||
        !fits(address->second, sizeof(kernel.descriptor), object.image.size()))
      return malformed(kernel.name + " has no descriptor");
    std::memcpy(&kernel.descriptor, &object.image[address->second],
                sizeof(kernel.descriptor));
    kernel.entry =
        address->second + kernel.descriptor.kernel_code_entry_byte_offset;
    object.kernels[kernel.name] = kernel;
    return llvm::Error::success();
  }

  const ElfFile &file;
  CodeObject &object;
  llvm::StringRef metadata;
  ElfFile::Elf_Sym_Range symbols;
  llvm::StringMap<uint64_t> addresses;
};

llvm::Error parseInto(const char *bytes, CodeObject &object) {
  if (std::strncmp(bytes, elf::ElfMagic, 4) != 0)
    return malformed("it is no ELF file");
  elf::Elf64_Ehdr header;
  std::memcpy(&header, bytes, sizeof(header));
  if (header.e_machine != elf::EM_AMDGPU || header.e_type != elf::ET_DYN)
    return malformed("it is not linked for an AMD GPU");
  unsigned machine = header.e_flags & elf::EF_AMDGPU_MACH;
  const Chip *chip = llvm::find_if(kAllChips, [&](Chip known) {
    return factsOf(known).elfMachine == machine;
  });
  if (chip == kAllChips.end())
    return failure(
        DiagnosisKind::Unsupported,
        "the emulator runs code for " +
            llvm::join(llvm::map_range(kChips, std::mem_fn(&ChipFacts::name)),
                       ", ") +
            " only");
  object.chip = *chip;

  uint64_t tableBytes = header.e_shnum * sizeof(elf::Elf64_Shdr);
  if (!fits(header.e_shoff, tableBytes, largestImage))
    return malformed("it is too large");
  // The reader needs the alignment that a new allocation has.
  std::string aligned(bytes, header.e_shoff + tableBytes);
  auto file = ElfFile::create(aligned);
  if (!file)
    return file.takeError();
  return Parser(*file, object).parse();
}

} // namespace

llvm::Expected<CodeObject> CodeObject::parse(const void *file) {
  CodeObject object;
  llvm::Error error = parseInto(static_cast<const char *>(file), object);
  if (!error)
    return object;
  if (error.isA<Failure>())
    return error;
  return failure(DiagnosisKind::InvalidRequest,
                 "malformed code object: " + llvm::toString(std::move(error)));
}

} // namespace shapefuzz::emulator
