import Image from "next/image";

export function Mark({ size }: { size: number }) {
  return <Image src="/icon.svg" alt="" width={size} height={size} loading="eager" />;
}

export function Wordmark() {
  return (
    <span className="flex items-center gap-2 font-semibold tracking-tight">
      <Mark size={20} />
      Gatehouse
    </span>
  );
}
