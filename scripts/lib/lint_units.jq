# Turns a compilation database into clang-tidy's. Headers take most of its time, so files of a folder
# that have the same flags become one unit, whose `text` includes them.

def flags: .command | sub(" -o \\S+ -c .*$"; "");
def folder: .file | ltrimstr($root + "/") | sub("/[^/]*$"; "");
# The readers of tables each number their columns under the same names.
def joins: (.command | test("/rollcast_(host|cli|tests)\\.dir/"))
  and (.file | test("/(csv_policy|load_controller|load_csv_model)\\.cpp$") | not);

# One command for each of our files. Dropping nvcc's leaves the emulator's for the kernels.
map(select((.command | test("^\\S*nvcc ")) or (.file | startswith($root + "/build/")) | not))
| unique_by(.file)
| (map(select(joins)) | group_by([folder, flags]) | to_entries | map(
    # The analyzer follows included .cpp files only in a file with this name.
    "\($root)/build/lint/\(.value[0] | folder | split("/")[0])/UnifiedSource\(.key).cpp" as $file
    | {directory: .value[0].directory, file: $file, command: "\(.value[0] | flags) -c \($file)",
       text: (.value | map("#include \"\(.file)\"  // NOLINT(bugprone-suspicious-include)\n") | add)}))
  + map(select(joins | not))
