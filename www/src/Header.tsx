import {
  BookOpen,
  Calculator,
  ChevronDown,
  FolderOpen,
  LayoutGrid,
  Moon,
  Share2,
  ShieldCheck,
  Sun,
} from "lucide-preact";
import logo from "./logo.svg?inline";
import { Button } from "./ui/Button";
import { isDark, toggleTheme } from "./ui/theme";
import { showDialog } from "./ui/view";
import { goTo } from "./workspace/navigation";
import { saveState } from "./workspace/saving";
import { draftId, workspace } from "./workspace/store";
import { chooseFiles } from "./workspace/transfer";

const SAVE_WORDS = { saving: "Saving…", saved: "Saved in this browser", failed: "Not saved" };

export function Header() {
  return (
    <header class="top">
      <h1>
        <img src={logo} alt="" width={26} height={26} /> netfit <span>playground</span>
      </h1>
      <div class="picker">
        <button type="button" class="button" onClick={() => showDialog({ name: "examples" })}>
          <LayoutGrid />
          <span class="muted">Examples</span> <span class="clip">{workspace.value.title}</span>
          <ChevronDown />
        </button>
      </div>
      <p class="assurance">
        <ShieldCheck /> {draftId.value ? SAVE_WORDS[saveState.value] : "Nothing leaves your browser"}
      </p>
      <div class="actions">
        <Button icon={Calculator} label="Calculator" look="quiet" onClick={() => goTo("calculator")} />
        <Button icon={FolderOpen} label="Open files" look="quiet" onClick={chooseFiles} />
        <Button icon={BookOpen} label="Rules" look="quiet" onClick={() => showDialog({ name: "rules" })} />
        <Button
          icon={isDark.value ? Sun : Moon}
          label={isDark.value ? "Light theme" : "Dark theme"}
          bare
          onClick={toggleTheme}
        />
        <Button icon={Share2} label="Share" look="primary" onClick={() => showDialog({ name: "share" })} />
      </div>
    </header>
  );
}
