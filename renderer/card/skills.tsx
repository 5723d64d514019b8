import { CornerDownRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Skill } from '../../shared/card/card';
import { describeRequirements } from '../../shared/card/describe-security';
import { openRequest } from '../composer/open-request';
import { attempt, SearchInput } from '../ui';
import { Chips, Facts, Said, Section, Some } from './parts';
import styles from './card.module.css';

const SEARCH_FROM = 7;

export function Skills({ address, skills }: { address: string; skills: Skill[] }): ReactNode {
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  const shown = skills.filter(({ id, name, description, tags }) =>
    [id, name, description, ...tags].join(' ').toLowerCase().includes(wanted),
  );
  const filter = (
    <SearchInput label="Filter skills" value={search} onChange={(event) => setSearch(event.target.value)} />
  );
  return (
    <Section title="Skills" aside={(skills.length >= SEARCH_FROM || search) && filter}>
      {shown.length === 0 ? (
        <p className="muted">{skills.length === 0 ? 'The card lists no skills.' : 'No skill matches.'}</p>
      ) : (
        <div className={styles.box}>
          <Some of={shown} step={SEARCH_FROM - 1}>
            {(skill, index) => <SkillRow key={index} address={address} skill={skill} />}
          </Some>
        </div>
      )}
    </Section>
  );
}

function SkillRow({ address, skill }: { address: string; skill: Skill }): ReactNode {
  const {
    id,
    name,
    description,
    tags,
    examples = [],
    inputModes = [],
    outputModes = [],
    securityRequirements = [],
  } = skill;
  return (
    <article className={styles.item}>
      <div className={styles.skillHead}>
        <h3>
          <Said text={name || id || 'Skill without a name'} most={200} />
        </h3>
        <code className="muted grow">
          <Said text={id} most={100} />
        </code>
        {tags.length > 0 && <Chips of={tags} />}
      </div>
      {description && (
        <p className="muted">
          <Said text={description} />
        </p>
      )}
      <Facts
        of={{
          Takes: inputModes.length > 0 && <Chips of={inputModes} mono />,
          Gives: outputModes.length > 0 && <Chips of={outputModes} mono />,
          Needs: securityRequirements.length > 0 && <Said text={describeRequirements(securityRequirements)} />,
        }}
      />
      {examples.length > 0 && (
        <div className={styles.examples}>
          <Some of={examples} step={5}>
            {(text, index) => (
              <button
                key={index}
                type="button"
                title="Open in a new request"
                onClick={() => attempt(() => openRequest({ agent: address, text }))}
              >
                <CornerDownRight aria-hidden />
                <span className="truncate">
                  <Said text={text} most={200} />
                </span>
              </button>
            )}
          </Some>
        </div>
      )}
    </article>
  );
}
