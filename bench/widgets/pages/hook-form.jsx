import { createRoot } from "react-dom/client";
import { Controller, useForm } from "react-hook-form";
import Select from "react-select";

const options = ["Chocolate", "Chocolate chip", "Strawberry", "Vanilla"].map((label) => ({ label, value: label }));

function Order() {
  const { register, control, handleSubmit, formState } = useForm({ defaultValues: { name: "Old" }, mode: "onBlur" });
  const picker = (name, label, isMulti) => (
    <Controller
      name={name}
      control={control}
      render={({ field }) => <Select {...field} aria-label={label} options={options} isMulti={isMulti} />}
    />
  );
  return (
    <form onSubmit={handleSubmit(show)}>
      <label>
        Name <input {...register("name", { required: true })} />
      </label>
      <label>
        Email <input {...register("email", { pattern: /@/ })} />
      </label>
      {formState.errors.email && <p role="alert">That is not an email address.</p>}
      <label>
        Age <input type="number" {...register("age", { valueAsNumber: true })} />
      </label>
      <label>
        Size{" "}
        <select {...register("size")}>
          <option value="s">Small</option>
          <option value="l">Large</option>
        </select>
      </label>
      <label>
        <input type="radio" value="post" {...register("by")} /> By post
      </label>
      <label>
        <input type="checkbox" {...register("gift")} /> Gift
      </label>
      {picker("flavour", "Flavour", false)}
      {picker("extras", "Extras", true)}
      <button type="submit">Order</button>
    </form>
  );
}

createRoot(document.getElementById("root")).render(<Order />);
