import { element, row } from "./dom.js";

const api = await (await fetch("openapi.json")).json();
const typeOf = (schema) =>
  schema.$ref?.split("/").pop() ?? (schema.items ? `list of ${typeOf(schema.items)}` : schema.type ?? "any");
const bodyOf = (message) => typeOf(Object.values(message.content)[0].schema);

for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, route] of Object.entries(methods)) {
    const takes = route.requestBody ? `Takes ${bodyOf(route.requestBody)} as JSON. ` : "";
    document.getElementById("routes").append(
      element("h3", {}, `${method.toUpperCase()} ${path}`),
      element("p", {}, `${route.description} ${takes}Returns ${bodyOf(route.responses[200])}.`),
    );
  }
}
for (const [name, schema] of Object.entries(api.components.schemas)) {
  if (name.endsWith("Error")) continue;
  const fields = Object.entries(schema.properties).map(([key, field]) =>
    row("td", [key, typeOf(field), field.description ?? ""]),
  );
  document.getElementById("schemas").append(element("h3", {}, name), element("table", {}, ...fields));
}
