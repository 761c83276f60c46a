#include "tests/helpers/case_folder.h"

namespace cureduce::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

std::string npy(std::string_view dtype, std::string_view shape, const std::string& data,
                bool fortran = false, char version = 1) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}  \n",
                                         dtype, fortran ? "True" : "False", shape);
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY" + std::string{version, '\0'} + length + header + data;
}

class DataFiles : public testing::Test, public CaseFolder {
protected:
  Region buffer(const std::string& type, const std::string& name, const std::string& content,
                std::string_view keys = "") const {
    add(name, content);
    return inputs(fmt::format("x = {{ file = '{}'{} }}", name, keys), signatureOf({type + " x"}))
        .buffers.at(0);
  }
  std::string refusalOf(const std::string& type, const std::string& name,
                        const std::string& content, std::string_view keys = "") const {
    return refusal([&] { buffer(type, name, content, keys); });
  }
};

TEST_F(DataFiles, RawBytesMustBeWholeElementsAndAsManyAsCounted) {
  EXPECT_THAT(numbersIn<short>(buffer("short*", "my data.bin", bytesOf<short>({1, -2}))),
              ElementsAre(1, -2));
  EXPECT_EQ(
      refusalOf("int*", "a.bin", "123456"),
      "case.toml:6: args.x.file: a.bin holds 6 bytes, which is no multiple of the 4 bytes of int");
  EXPECT_THAT(refusalOf("short*", "a.bin", "123456", ", count = 4"),
              EndsWith("a.bin holds 3 elements of short, but 4 are needed"));
  EXPECT_EQ(refusal([&] { inputs("x = { file = 'gone.bin' }", signatureOf({"int* x"})); }),
            "case.toml:6: args.x.file: cannot read gone.bin: No such file or directory");
}

TEST_F(DataFiles, NumbersInATextAreNotTakenForRawBytes) {
  EXPECT_THAT(refusalOf("int*", "a.csv", "1,2\n"),
              EndsWith("save the numbers as .npy or .bin, or list them in 'values'"));
  EXPECT_EQ(buffer("char*", "a.txt", "1,2\n").size, 4U);
}

TEST_F(DataFiles, EveryVersionOfNpyIsRead) {
  for (const char version : {1, 2, 3})
    EXPECT_THAT(
        numbersIn<float>(buffer("float*", "a.npy",
                                npy("'<f4'", "(2,)", bytesOf<float>({1, 2}), false, version))),
        ElementsAre(1, 2));
  EXPECT_THAT(numbersIn<int>(buffer("int*", "a.npy", npy("'<i4'", "()", bytesOf<int>({7})))),
              ElementsAre(7));
  EXPECT_EQ(buffer("int*", "a.npy", npy("'<i4'", "(0, 3)", "")).size, 0U);
}

TEST_F(DataFiles, ByteOrderAndFortranOrderAreUndone) {
  EXPECT_THAT(numbersIn<short>(buffer("short*", "a.npy", npy("'>i2'", "(2,)", "\x01\x02\x03\x04"))),
              ElementsAre(0x102, 0x304));
  EXPECT_THAT(numbersIn<int>(buffer(
                  "int*", "a.npy", npy("'<i4'", "(2, 3)", bytesOf<int>({1, 4, 2, 5, 3, 6}), true))),
              ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(DataFiles, TheDtypeMustFitTheElements) {
  const std::string doubles = npy("'<f8'", "(1,)", bytesOf<double>({1}));
  EXPECT_THAT(refusalOf("float*", "a.npy", doubles),
              EndsWith("a.npy holds float64, but the elements are float; convert the array"));
  EXPECT_THAT(refusalOf("uint8*", "a.npy", doubles), EndsWith("or add type = \"float64\""));
  EXPECT_THAT(numbersIn<double>(buffer("void*", "a.npy", doubles)), ElementsAre(1));
  EXPECT_EQ(buffer("Pair*", "a.npy", npy("'<i4'", "(2, 2)", bytesOf<int>({1, 2, 3, 4}))).size, 16U);
  EXPECT_EQ(buffer("bfloat16*", "a.npy", npy("'<u2'", "(1,)", "ab")).size, 2U);
  EXPECT_EQ(
      buffer("Pair*", "a.npy", npy("[('first', '<i4'), ('second', '<i4')]", "(1,)", "12345678"))
          .size,
      8U);
}

TEST_F(DataFiles, ADamagedNpyFileIsRefused) {
  EXPECT_THAT(refusalOf("int*", "a.npy", "1234"),
              EndsWith("a.npy: it is not an .npy file; name raw bytes .bin"));
  EXPECT_THAT(refusalOf("int*", "a.npy", npy("'<i4'", "(2,)", "1234")),
              EndsWith("its header promises 2 elements, but 4 bytes follow"));
  EXPECT_THAT(refusalOf("int*", "a.npy", npy("'|O'", "(1,)", "1234")),
              EndsWith("its dtype '|O' is not a type of number"));
  EXPECT_THAT(refusalOf("int*", "a.npy", npy("'<i4'", "(1,)", "1234", false, 4)),
              EndsWith("version 4 of the .npy format is not supported"));
  EXPECT_THAT(refusalOf("int*", "a.npy", npy("'<i4'", "(1,)", "").substr(0, 30)),
              EndsWith("it ends within its .npy header"));
  EXPECT_THAT(refusalOf("int*", "a.npy", npy("'<i4'", "[1]", "1234")),
              EndsWith("it has no 'shape'"));
  for (const std::string dtype : {"'<i0'", "'|b4'"})
    EXPECT_THAT(refusalOf("int*", "a.npy", npy(dtype, "(1,)", "1234")),
                EndsWith("is not a type of number"));
}

TEST_F(DataFiles, AFileThatWrapsArraysIsNotTakenForItsOwnBytes) {
  for (const char* name : {"a.npz", "a.NPZ", "a.pt", "a.safetensors"})
    EXPECT_THAT(refusalOf("unsigned char*", name, "PK\3\4"), EndsWith("or name raw bytes .bin"));
  EXPECT_EQ(buffer("unsigned char*", "a.bin", "PK\3\4").size, 4);
}

TEST_F(DataFiles, AnNpyHeaderMayNotBeEndless) {
  EXPECT_THAT(refusalOf("int*", "a.npy", std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12)),
              EndsWith("its .npy header is longer than 64 KiB"));
  const std::string shape = fmt::format("({})", fmt::join(std::vector(65, 1), ","));
  EXPECT_THAT(refusalOf("int*", "a.npy", npy("'<i4'", shape, "1234")),
              EndsWith("its shape has more than 64 dimensions"));
}

} // namespace
} // namespace cureduce::test
