import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const root = document.getElementById("root");
root.style.height = "500px";
createGrid(root, {
  columnDefs: [{ field: "part", pinned: "left" }, { field: "stock", editable: true }, { field: "bin" }],
  rowData: Array.from({ length: 5000 }, (_, n) => ({ part: `Part ${n}`, stock: n * 7, bin: `B-${n % 40}` })),
  rowSelection: { mode: "multiRow" },
  onCellValueChanged: ({ data }) => show(data),
});
