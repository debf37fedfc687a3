// mlir-opt with shapefuzz's passes, to replay any step of a finding by hand.

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "passes/dialect.h"
#include "passes/faults/planted_faults.h"
#include "passes/registration.h"
#include "llvm/Support/CommandLine.h"

using namespace shapefuzz;

int main(int argc, char **argv) {
  llvm::cl::list<Fault> plant("plant",
                              llvm::cl::desc("Put a fault into its pass"));
  for (Fault fault : allFaults())
    plant.getParser().addLiteralOption(toString(fault), fault, describe(fault));

  registerPasses();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registry.insert<SfDialect>();
  auto [input, output] = mlir::registerAndParseCLIOptions(
      argc, argv, "MLIR's optimizer with shapefuzz's passes\n", registry);

  // A copy, because LLD resets every option when it links.
  static const std::vector<Fault> faults(plant.begin(), plant.end());
  registry.addExtension(+[](mlir::MLIRContext *context, SfDialect *) {
    plantFaults(*context, faults);
  });
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, input, output, registry));
}
