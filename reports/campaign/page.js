document.getElementById('filter')?.addEventListener('input', event => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const section of document.querySelectorAll('section')) {
    const findings = [...section.querySelectorAll(':scope > .finding')];
    for (const finding of findings) {
      finding.searchText ??= finding.textContent.toLowerCase();
      finding.hidden = !words.every(word => finding.searchText.includes(word));
    }
    section.hidden = findings.every(finding => finding.hidden);
  }
});

function openLinkedFinding() {
  const linked = document.getElementById(location.hash.slice(1));
  for (let at = linked; at; at = at.parentElement.closest('details'))
    at.open = true;
  linked?.scrollIntoView();
}
addEventListener('hashchange', openLinkedFinding);
openLinkedFinding();
