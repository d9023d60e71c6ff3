import { CircleAlert, Info, X } from "lucide-preact";
import { Button } from "./Button";
import { dismiss, type Notice, notices } from "./notices";

export function NoticeList() {
  return (
    <section class="notices" aria-label="Messages" aria-live="polite">
      {notices.value.map((notice) => (
        <NoticeView key={notice.text} notice={notice} />
      ))}
    </section>
  );
}

function NoticeView({ notice }: { notice: Notice }) {
  const { tone, text, action } = notice;
  const act = () => {
    dismiss(notice);
    action?.run();
  };
  return (
    <div class={`notice ${tone ?? ""}`} role={tone && "alert"}>
      {tone ? <CircleAlert /> : <Info />}
      <p>{text}</p>
      {action && <Button label={action.label} look="small" onClick={act} />}
      <Button icon={X} label="Dismiss" bare onClick={() => dismiss(notice)} />
    </div>
  );
}
