import { render } from "preact";
import { App } from "./views/app.tsx";

document.body.replaceChildren();
render(<App />, document.body);
