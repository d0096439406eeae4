import {
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  FormControlLabel,
  MenuItem,
  Slider,
  Stack,
  Switch,
  Tab,
  Tabs,
  TextField,
} from "@mui/material";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const cities = ["New York", "New Delhi", "Newcastle", "Oslo", ...Array.from({ length: 300 }, (_, n) => `Town ${n}`)];

function Booking() {
  const [state, setState] = useState({ cabin: "Economy", tab: 0 });
  const [isOpen, setOpen] = useState(false);
  const set = (change) => setState((before) => ({ ...before, ...change }));
  useEffect(() => show(state), [state]);
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Stack spacing={2} sx={{ width: 400 }}>
        <Tabs value={state.tab} onChange={(_, tab) => set({ tab })}>
          <Tab label="One way" />
          <Tab label="Return" />
        </Tabs>
        <Autocomplete
          options={cities}
          onChange={(_, city) => set({ city })}
          renderInput={(props) => <TextField {...props} label="City" />}
        />
        <TextField select label="Cabin" value={state.cabin} onChange={({ target }) => set({ cabin: target.value })}>
          {["Economy", "Economy plus", "Business"].map((cabin) => (
            <MenuItem key={cabin} value={cabin}>
              {cabin}
            </MenuItem>
          ))}
        </TextField>
        <DatePicker
          label="Departure"
          desktopModeMediaQuery="@media all"
          onChange={(date) => set({ date: date?.format("YYYY-MM-DD") })}
        />
        <FormControlLabel label="Flexible" control={<Switch onChange={(_, flexible) => set({ flexible })} />} />
        <FormControlLabel label="Insured" control={<Checkbox onChange={(_, insured) => set({ insured })} />} />
        <Slider aria-label="Bags" max={5} onChange={(_, bags) => set({ bags })} />
        <Button onClick={() => setOpen(true)}>Add a note</Button>
      </Stack>
      <Dialog open={isOpen} onClose={() => setOpen(false)}>
        <DialogTitle>Your note</DialogTitle>
        <DialogContent>
          <TextField label="Note" multiline onChange={({ target }) => set({ note: target.value })} />
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setOpen(false)}>Done</Button>
        </DialogActions>
      </Dialog>
    </LocalizationProvider>
  );
}

createRoot(document.getElementById("root")).render(<Booking />);
