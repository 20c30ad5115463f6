// Lists the calls in a transcript. With toolcalls, react, react-dom and vite installed: npx vite

import { useState } from "react";
import { createRoot } from "react-dom/client";
import { type ToolCall, toolCalls } from "toolcalls";
import "toolcalls/element";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "tool-call": { key?: string; call: ToolCall };
    }
  }
}

function App() {
  const [calls, setCalls] = useState<ToolCall[]>([]);
  const [failuresOnly, setFailuresOnly] = useState(false);
  const [problem, setProblem] = useState("");

  async function read(file: File | undefined) {
    try {
      setCalls(file ? toolCalls(await file.arrayBuffer()) : []);
      setProblem("");
    } catch (error) {
      setProblem(String(error));
    }
  }

  return (
    <main style={{ display: "grid", gap: 8, maxWidth: 900, margin: "auto", fontFamily: "system-ui" }}>
      <input type="file" aria-label="Transcript" onChange={(event) => read(event.target.files?.[0])} />
      <label>
        <input type="checkbox" onChange={(event) => setFailuresOnly(event.target.checked)} /> Failures only
      </label>
      <p role="alert">{problem}</p>
      {calls
        .filter((call) => !failuresOnly || call.status === "error")
        .map((call) => (
          <tool-call key={call.key} call={call} />
        ))}
    </main>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
